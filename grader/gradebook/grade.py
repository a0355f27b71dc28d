"""The final grade: a pure function of the result, the staff's decisions and the late policy."""

from collections.abc import Sequence
from datetime import datetime

from grader.course.deadline import LatePolicy
from grader.errors import UserError
from grader.gradebook.decisions import Decision
from grader.reports.grade import Adjustment, Grade, Mark
from grader.result import Result
from grader.submissions.submission import Receipt

NO_TIME = "When this work came in is not known"
NO_PENALTY = ", so no penalty was applied. Give the time under `submitted` in a decisions file."


def final_grade(
    result: Result,
    receipt: Receipt,
    decision: Decision,
    due: datetime | None,
    late: LatePolicy,
    marks: Sequence[Mark] = (),
) -> Grade:
    """The tests' score with marks and points, less the late penalty; or the staff's score."""
    most = result.max_score + sum(mark.max_score for mark in marks)
    grade = Grade(student=result.student, name=receipt.name, score=None, max_score=most)
    _check_range(decision, grade.max_score)
    grade.marks, grade.concerns = list(marks), list(decision.concerns)
    earned = (result.score or 0) + sum(mark.points or 0 for mark in marks)
    if result.score is not None and not grade.unmarked:
        grade.score = round(earned, 2) if marks else result.score
    comments = {part: " ".join(texts) for part, texts in decision.comments.items() if texts}
    if decision.score is not None:
        grade.score = earned
        reason = _labelled("Score set by the staff", " ".join(comments.values()))
        _adjust(grade, decision.score - earned, reason)
    else:
        if result.score is None and decision.points:
            grade.concerns.append("Has manual points, but no score to add them to. Give a score.")
        # Gains come first, so that the floor at zero does not depend on the order of the rows.
        parts = decision.points | comments
        for part in sorted(parts, key=lambda part: -decision.points.get(part, 0)):
            reason = _labelled(part or "From the staff", comments.get(part, ""))
            _adjust(grade, decision.points.get(part), reason)
        if decision.due:
            _adjust(grade, None, f"Extension until {_shown(decision.due)}")
    _apply_lateness(grade, receipt, decision, decision.due or due, late)
    return grade


def _apply_lateness(
    grade: Grade, receipt: Receipt, decision: Decision, due: datetime | None, late: LatePolicy
) -> None:
    """Late work is shown as late with or without a penalty. The staff's score takes none."""
    submitted, is_final = decision.submitted or receipt.submitted, decision.score is not None
    has_penalty = due and late.percent_per_day and not is_final
    if due and submitted and (days := late.days_late(submitted, due)):
        grade.lateness = f"{days} day{'s' * (days > 1)} late"
        reason = (
            f"{grade.lateness} ({late.percent(days):g}% of the maximum): "
            f"due {_shown(due)}, submitted {_shown(submitted.astimezone(due.tzinfo))}"
        )
        if has_penalty:
            _adjust(grade, -late.percent(days) * grade.max_score / 100, reason)
    elif receipt.marked_late and not (due and submitted):
        grade.lateness = "late"
        if not is_final:
            advice = f", but not by how much{NO_PENALTY}" if has_penalty else "."
            grade.concerns.append(f"Canvas marks this late{advice}")
    elif has_penalty and not submitted and (receipt.platform != "canvas" or receipt.replaced):
        grade.concerns.append(NO_TIME + NO_PENALTY)


def _adjust(grade: Grade, points: float | None, reason: str) -> None:
    """Add `points`, but stop at zero. Record the real change, so that the adjustments add up."""
    if points is not None and grade.score is not None:
        before, grade.score = grade.score, round(max(grade.score + points, 0), 2)
        reason += f" ({points:g}, but a score stops at zero)" * (before + points < 0)
        points = grade.score - before
    grade.adjustments.append(Adjustment(points=points and round(points, 2), reason=reason))


def _check_range(decision: Decision, limit: float) -> None:
    too_many = any(abs(points) > limit for points in decision.points.values())
    if too_many or not 0 <= (decision.score or 0) <= limit:
        raise UserError(
            f"{' and '.join(row.place for row in decision.rows)}: a score must be from 0 to "
            f"{limit}, and points from -{limit} to {limit}. Use points for extra credit."
        )


def _labelled(label: str, comment: str) -> str:
    return f"{label}: {comment}" if comment else label


def _shown(time: datetime) -> str:
    return f"{time:%Y-%m-%d %H:%M:%S %z}"
