"""The final grade: a pure function of the result, the staff's decisions and the late policy."""

from datetime import datetime

from grader.course.deadline import LatePolicy
from grader.errors import UserError
from grader.gradebook.decisions import Decision
from grader.reports.grade import Adjustment, Grade
from grader.result import Result
from grader.submissions.submission import Receipt

NO_TIME = "When this work came in is not known"


def final_grade(
    result: Result, receipt: Receipt, decision: Decision, due: datetime | None, late: LatePolicy
) -> Grade:
    """The tests' score with manual points, less the late penalty; or else the staff's score."""
    _check_range(decision, result.max_score)
    grade = Grade(
        student=result.student, name=receipt.name, score=result.score, max_score=result.max_score
    )
    grade.concerns += decision.concerns
    comments = {part: " ".join(texts) for part, texts in decision.comments.items() if texts}
    if decision.score is not None:
        grade.score = grade.score or 0
        reason = _labelled("Score set by the staff", " ".join(comments.values()))
        _adjust(grade, decision.score - grade.score, reason)
        return grade
    if grade.score is None and decision.points:
        grade.concerns.append("Has manual points, but no score to add them to. Give a score.")
    # Gains come first, so that the floor at zero does not depend on the order of the rows.
    for part in sorted(decision.points | comments, key=lambda part: -decision.points.get(part, 0)):
        reason = _labelled(part or "From the staff", comments.get(part, ""))
        _adjust(grade, decision.points.get(part, 0), reason)
    if decision.due:
        _adjust(grade, 0, f"Extension until {_shown(decision.due)}")
    due, submitted = decision.due or due, decision.submitted or receipt.submitted
    if not late.percent_per_day:
        return grade
    known_on_time = receipt.platform == "canvas" and not (receipt.marked_late or receipt.replaced)
    if due and submitted and (days := late.days_late(submitted, due)):
        reason = (
            f"{days} day{'s' * (days > 1)} late ({late.percent(days):g}% of the maximum): "
            f"due {_shown(due)}, submitted {_shown(submitted.astimezone(due.tzinfo))}"
        )
        _adjust(grade, -late.percent(days) * grade.max_score / 100, reason)
    elif due and not submitted and not known_on_time:
        cause = "Canvas marks this late, but not by how much" if receipt.marked_late else NO_TIME
        grade.concerns.append(
            f"{cause}, so no penalty was applied. Give the time under `submitted` in a decisions "
            "file."
        )
    return grade


def _adjust(grade: Grade, points: float, reason: str) -> None:
    """Add `points`, but stop at zero. Record the real change, so that the adjustments add up."""
    before = grade.score or 0
    if grade.score is not None:
        grade.score = round(max(before + points, 0), 2)
    grade.adjustments.append(
        Adjustment(points=round((grade.score or 0) - before, 2), reason=reason)
    )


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
