"""Grading a whole class into an output folder. `grader grade` prints what this returns."""

from collections.abc import Callable, Sequence
from contextlib import ExitStack
from pathlib import Path
from typing import NamedTuple

from grader.course.config import Assignment
from grader.errors import UserError
from grader.gradebook import store
from grader.gradebook.decision_files import find_decisions
from grader.gradebook.decisions import Decision, require_students
from grader.gradebook.fingerprint import course_digest, tests_digest
from grader.gradebook.publish import Book, Standing
from grader.gradebook.run import changed, grade_and_save
from grader.sheets import Sheet, key
from grader.submissions.discovery import discover
from grader.submissions.submission import Submission


class Inputs(NamedTuple):
    """What a run has read, before it grades."""

    submissions: list[Submission]
    decisions: list[Sheet]
    timed: int  # the submissions that have a time, their own or from the decisions
    unused: list[str]  # each as "its name: why"


class ClassRun(NamedTuple):
    """What one call of `grade_class` did."""

    standings: list[Standing]  # everyone in the output folder
    previous_scores: dict[str, float | None]
    graded: int
    unchanged: int
    absent: list[str]  # students who are known to have no submission
    kept: list[str]  # students from earlier runs who were not in this one
    retired: list[Path]  # uploads that this run made out of date, under their new names


def grade_class(
    assignment: Assignment,
    paths: Sequence[Path],
    out: Path,
    *,
    read_as: str | None = None,
    decisions: Sequence[Path] = (),
    sandbox: bool = True,
    jobs: int | None = None,
    scheduler: str | None = None,
    announce: Callable[[Inputs], None] = lambda inputs: None,
    progress: Callable[[int, int], None] = lambda done, total: None,
) -> ClassRun:
    """Grade the submissions in `paths` that have changed, and write every report into `out`.

    `announce` is called first, then `progress(done, total)` before the first is graded and after
    each. This forks, so run no threads meanwhile. For the same results as the command, start
    Python with the variables in `REPRODUCIBLE_ENV`.
    """
    for path in paths:
        if out.resolve().is_relative_to(path.resolve()):
            raise UserError(f"{out} is inside {path}, so it would be graded. Choose another --out.")
    for path in decisions:
        if path.resolve().is_relative_to(out.resolve()):
            raise UserError(f"{path} would be lost if {out} were deleted. Keep it elsewhere.")
    with ExitStack() as stack:
        found = discover(paths, assignment, stack, read_as)
        out.mkdir(mode=0o700, parents=True, exist_ok=True)
        stack.enter_context(store.locked(out))
        ledger = store.claim(out, assignment.name)
        if decisions and ledger.finished:  # if they are refused below, `export` must know of them
            named = {"decisions": [path.resolve() for path in decisions]}
            store.write(out, store.LEDGER, ledger.model_copy(update=named))
        files = find_decisions(assignment, decisions, ledger.decisions, ledger.set_aside)

        records = store.saved_records(out)
        students = [submission.student for submission in found.submissions]
        kept = store.kept_students(out, records, students)
        book = Book(assignment, out, ledger, records, files)
        timed = sum(_has_time(submission, book) for submission in found.submissions)
        announce(Inputs(found.submissions, files.sheets, timed, found.unused + files.unused))
        require_students(book.decided, students + kept, found.absent)
        if ledger.decided_for is None:  # the decisions so far were made for the work that is saved
            book.tie_decisions()
        before = ledger.model_copy()
        ledger.decisions, ledger.set_aside = files.paths, files.set_aside
        ledger.title, ledger.course, ledger.finished = assignment.title, assignment.root, False
        store.write(out, store.LEDGER, ledger)
        (out / "students").mkdir(exist_ok=True)
        (out / "students").chmod(0o700)  # `out` itself may be a folder that others use

        ledger.tests, ledger.absent = tests_digest(assignment), found.absent
        version = ledger.version = course_digest(assignment)
        if pending := changed(found.submissions, version, records, out):
            secrets = [*paths, out, *ledger.decisions] if sandbox else None
            progress(0, len(pending))
            saved = grade_and_save(assignment, pending, version, out, jobs, secrets, scheduler)
            for done, record in enumerate(saved, start=1):
                records[record.student] = record
                progress(done, len(pending))

        book.tie_decisions()
        standings = book.publish()
        is_news = before.scores and (pending or ledger != before)
        retired = store.retire_uploads(out, ledger) if is_news else []
        store.write(out, store.LEDGER, ledger)
    unchanged = len(students) - len(pending)
    return ClassRun(standings, before.scores, len(pending), unchanged, found.absent, kept, retired)


def _has_time(submission: Submission, book: Book) -> bool:
    decision = book.decided.get(key(submission.student), Decision())
    return bool(decision.submitted or submission.receipt.submitted)
