"""Opening a folder of results again, to mark it or to apply the marks."""

import os
from collections.abc import Sequence
from contextlib import suppress
from pathlib import Path

from grader.course.config import Assignment, find_course, load_assignment
from grader.errors import UserError
from grader.gradebook import store
from grader.gradebook.decision_files import find_decisions
from grader.gradebook.decisions import require_students
from grader.gradebook.fingerprint import tests_digest
from grader.gradebook.publish import Book, Standing


def finished_ledger(out: Path) -> store.Ledger:
    ledger = store.load(out / store.LEDGER, store.Ledger)
    if ledger is None or not ledger.finished:
        raise UserError(f"{out} holds no finished run. Run `grader grade` with --out {out} first.")
    return ledger


def find_its_course(out: Path, ledger: store.Ledger) -> Path | None:
    """A course that was copied with its results inside is the copy. One made in CI is not here."""
    if (around := find_course(out)) and around != ledger.course:
        with suppress(UserError):
            if tests_digest(load_assignment(around, ledger.assignment)) == ledger.tests:
                return around
    return ledger.course if os.access(ledger.course / "course.toml", os.R_OK) else None


def whole_records(out: Path, ledger: store.Ledger) -> dict[str, store.Record]:
    records = store.saved_records(out)
    if edited := ledger.scores.keys() - records.keys():
        raise UserError(
            f"{out / 'students' / min(edited)} was edited or removed. Run `grader grade` "
            "again. To change a score, use a decisions file."
        )
    return records


def course_of(out: Path, ledger: store.Ledger, course: Path | None) -> Assignment:
    """The assignment as it was graded: in `course`, else where it was, else the nearest."""
    assignment = load_assignment(course or find_its_course(out, ledger), ledger.assignment)
    if ledger.tests not in ("", tests_digest(assignment)):
        raise UserError(
            f"The tests or settings have changed: {out} was graded with another version of "
            f"{assignment.root}. Run the same `grader grade` again first."
        )
    return assignment


def reopen(
    out: Path, assignment: Assignment, decisions: Sequence[Path] = (), known: Book | None = None
) -> Book:
    """The folder, with the decisions as they are now. With `known`, only those are read again."""
    ledger = known.ledger if known else finished_ledger(out)
    records = known.records if known else whole_records(out, ledger)
    files = find_decisions(assignment, decisions, ledger.decisions, ledger.set_aside)
    ledger.course = assignment.root
    book = Book(assignment, out, ledger, records, files)
    require_students(book.decided, records, ledger.absent)
    book.tie_decisions()
    return book


def apply_marks(
    out: Path, assignment: Assignment, decisions: Sequence[Path] = ()
) -> list[Standing]:
    """Write the reports and the scores again. The caller holds the folder's lock."""
    book = reopen(out, assignment, decisions)
    before = book.ledger.model_copy()
    standings = book.publish()
    if book.ledger != before:
        store.retire_uploads(out, book.ledger)
    store.write(out, store.LEDGER, book.ledger)
    return standings
