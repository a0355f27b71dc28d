"""What the staff decided about each student, read from CSV files that grading never writes."""

import difflib
from collections.abc import Iterable
from dataclasses import dataclass, field
from datetime import datetime

from grader.errors import UserError
from grader.gradebook import entries
from grader.gradebook.entries import is_from_page, number_in
from grader.gradebook.marks import Marks
from grader.sheets import Row, Sheet, key, moment

COLUMNS = ["student", "score", "points", "part", "comment", "due", "submitted", "looked"]
COLUMNS += ["name", "notes"]


@dataclass
class Decision:
    """All that was decided about one student, by any number of markers."""

    score: float | None = None  # the final grade, ignoring the tests and lateness
    points: dict[str, float] = field(default_factory=dict)  # by the part that was marked
    comments: dict[str, list[str]] = field(default_factory=dict)  # also by part
    due: datetime | None = None
    submitted: datetime | None = None
    awaited: bool = False  # the staff know that there is no submission yet
    looked: set[str] = field(default_factory=set)  # "yes", or the tags of the settled concerns
    overridden_work: str = ""  # the stamp of the work for which the page gave a score or points
    rows: list[Row] = field(default_factory=list)
    concerns: list[str] = field(default_factory=list)

    @property
    def about_the_work(self) -> list[str]:
        """The cells of the typed rows that hold for one piece of work: its marks and its time."""
        return sorted(
            repr(sorted(pair for pair in zip(row.header, row.cells) if pair[1]))
            for row in self.rows
            if not is_from_page(row)
            and (
                _has_marks(row) or row.get("looked") or key(row.get("submitted")) not in ("", "no")
            )
        )


def read_decisions(
    sheets: Iterable[Sheet], due: datetime | None, marks: Marks
) -> dict[str, Decision]:
    """The decisions in these sheets, by `key` of student. A question's mark stays in `marks`."""
    typed = []
    for row in (row for sheet in sheets for row in sheet.rows):
        _check_columns(row)
        typed += [] if is_from_page(row) else [row]
    rows: dict[str, list[Row]] = {}
    for row in typed + marks.rows():
        rows.setdefault(key(row.get("student")), []).append(row)
    return {student: _combine(theirs, due, marks) for student, theirs in rows.items()}


def require_students(
    decisions: dict[str, Decision], students: Iterable[str], absent: Iterable[str]
) -> None:
    """Refuse a row that would have no effect, as its id is probably mistyped."""
    known, enrolled = set(map(key, students)), set(map(key, absent))
    for student, decision in decisions.items():
        has_marks = any(map(_has_marks, decision.rows))
        if student in known or (not has_marks and (decision.awaited or student in enrolled)):
            continue
        close = "".join(
            f" Is it {name!r}?" for name in difflib.get_close_matches(student, known, 1)
        )
        fix = "enter their mark in the LMS" if has_marks else "write no under submitted"
        raise UserError(
            f"{decision.rows[0].place}: no submission is from {student!r}.{close} Use the id in "
            f"grades.csv. If they have handed nothing in, {fix}. If these decisions are for "
            "another class, give --decisions an empty folder."
        )


def _has_marks(row: Row) -> bool:
    return bool(row.get("score") or row.get("points"))


def _check_columns(row: Row) -> None:
    known = COLUMNS + entries.COLUMNS * is_from_page(row)
    for column, cell in zip(row.header, row.cells):
        if cell and (column not in known or row.header.count(column) > 1):
            raise UserError(
                f"{row.place}: the column {column!r} is unknown or repeated. The columns are "
                f"{', '.join(COLUMNS)}."
            )
    if not (row.get("student") or row.get("item")):
        raise UserError(f"{row.place} names no student. Fill in the id, or delete the row.")
    if not is_from_page(row) and key(row.get("looked")) not in ("", "yes", "no"):
        raise UserError(f"{row.place}: looked is {row.get('looked')!r}. Write yes, or nothing.")


def _combine(rows: list[Row], due: datetime | None, marks: Marks) -> Decision:
    """Merge one student's rows. Two rows may repeat a value, but may not disagree."""
    decision = Decision(rows=rows)
    first_given: dict[str, tuple[object, Row]] = {}
    for row in rows:
        part, awaited = row.get("part"), row.get("submitted").lower() == "no"
        score, points = number_in(row, "score"), number_in(row, "points")
        comment = row.get("comment")
        if marks.question_of(row):
            part, points, comment = "", None, ""
        elif is_from_page(row) and _has_marks(row):
            decision.overridden_work = row.get("work")
        if points is not None and not part:  # points for different reasons add up
            part, comment = comment, ""
        extension = moment(row, "due", due)
        submitted = None if awaited else moment(row, "submitted", extension or due)
        claims = {"score": score, "due": extension, "submitted": submitted}
        for what, value in (claims | {f"points {key(part)}".strip(): points}).items():
            if value is not None and first_given.setdefault(what, (value, row))[0] != value:
                raise UserError(
                    f"{first_given[what][1].place} and {row.place} disagree on the {what} of "
                    f"{row.get('student')!r}. Keep one, or give points that add up each a part."
                )
        part = next((known for known in decision.comments if key(known) == key(part)), part)
        comments = decision.comments.setdefault(part, [])
        if comment and comment not in comments:
            if comments and points is not None and part in decision.points:
                decision.concerns.append(
                    f"Two rows give {points:g} for {part}, which counts once. For points that "
                    "add up, give each row a part of its own."
                )
            comments.append(comment)
        if points is not None:
            decision.points[part] = points
        decision.score = decision.score if score is None else score
        decision.due = extension or decision.due
        decision.submitted = submitted or decision.submitted
        decision.awaited |= awaited
        decision.looked.update(key(row.get("looked")).split())
    if decision.score is not None and decision.points:
        raise UserError(
            f"{' and '.join(row.place for row in rows)}: {rows[0].get('student')!r} has both a "
            "score, which is final, and points to add. Keep one."
        )
    return decision
