"""What the staff decided, read from CSV files that no run ever writes."""

import difflib
import hashlib
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field
from datetime import datetime
from pathlib import Path

from grader.course.config import Assignment
from grader.errors import UserError
from grader.sheets import Row, key, moment, number, read_sheet

COLUMNS = ["student", "score", "points", "part", "comment", "due", "submitted", "name", "notes"]


@dataclass
class Decision:
    """All that was decided about one student, by any number of markers."""

    score: float | None = None  # the final grade, ignoring the tests and lateness
    points: dict[str, float] = field(default_factory=dict)  # by the part that was marked
    comments: dict[str, list[str]] = field(default_factory=dict)  # also by part
    due: datetime | None = None
    submitted: datetime | None = None
    awaited: bool = False  # the staff know that there is no submission yet
    rows: list[Row] = field(default_factory=list)


def read_decisions(assignment: Assignment, paths: Sequence[Path] = ()) -> dict[str, Decision]:
    """The decisions in these files or folders, or in the course's own, by `key` of student."""
    rows: dict[str, list[Row]] = {}
    for path in decision_files(assignment, paths):
        sheet = read_sheet(path, lambda cells: "student" in cells, "a column named student")
        for row in sheet.rows:
            _check_columns(row)
            rows.setdefault(key(row.get("student")), []).append(row)
    return {student: _combine(theirs, assignment.due) for student, theirs in rows.items()}


def decision_files(assignment: Assignment, paths: Sequence[Path]) -> list[Path]:
    usual = assignment.root / "decisions" / assignment.name
    files = []
    for path in paths or filter(Path.exists, [usual]):
        if not path.exists():
            raise UserError(f"{path} held decisions and is gone. Restore it, or give --decisions.")
        # A spreadsheet keeps a lock file beside each file that is open.
        inside = sorted(path.rglob("[!.~]*")) if path.is_dir() else [path]
        for file in filter(Path.is_file, inside):
            if file.suffix.lower() in (".xlsx", ".xls", ".ods", ".numbers"):
                if not file.with_suffix(".csv").exists() or file == path:
                    raise UserError(f"{file} would not be read. Save it as CSV UTF-8 too.")
            elif file.suffix.lower() in (".csv", ".tsv") or file == path:
                files.append(file)
    return files


def rules_digest(assignment: Assignment, paths: Sequence[Path]) -> str:
    """Changes when a decision, the due date or the late policy does."""
    contents = [path.read_bytes() for path in decision_files(assignment, paths)]
    rules = assignment.model_dump_json(include={"due", "late"})
    return hashlib.sha256(repr((rules, contents)).encode()).hexdigest()


def require_students(
    decisions: dict[str, Decision], students: Iterable[str], absent: Iterable[str]
) -> None:
    """Refuse a row that would have no effect, as its id is probably mistyped."""
    known, enrolled = set(map(key, students)), set(map(key, absent))
    for student, decision in decisions.items():
        has_marks = decision.score is not None or decision.points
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


def _check_columns(row: Row) -> None:
    for column, cell in zip(row.header, row.cells):
        if cell and (column not in COLUMNS or row.header.count(column) > 1):
            raise UserError(
                f"{row.place}: the column {column!r} is unknown or repeated. The columns are "
                f"{', '.join(COLUMNS)}."
            )
    if not row.get("student"):
        raise UserError(f"{row.place} names no student. Fill in the id, or delete the row.")


def _combine(rows: list[Row], due: datetime | None) -> Decision:
    """Merge one student's rows. Two rows may repeat a value, but may not disagree."""
    decision = Decision(rows=rows)
    first_given: dict[str, tuple[object, Row]] = {}
    for row in rows:
        part, awaited = row.get("part"), row.get("submitted").lower() == "no"
        score, points = _number(row, "score"), _number(row, "points")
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
        if (comment := row.get("comment")) and comment not in comments:
            comments.append(comment)
        if points is not None:
            decision.points[part] = points
        decision.score = decision.score if score is None else score
        decision.due = extension or decision.due
        decision.submitted = submitted or decision.submitted
        decision.awaited |= awaited
    if decision.score is not None and decision.points:
        raise UserError(
            f"{' and '.join(row.place for row in rows)}: {rows[0].get('student')!r} has both a "
            "score, which is final, and points to add. Keep one."
        )
    return decision


def _number(row: Row, column: str) -> float | None:
    if (value := number(text := row.get(column))) is None and text:
        raise UserError(f"{row.place}: {column} is {text!r}. Write a number, such as 7.5 or -2.")
    return value
