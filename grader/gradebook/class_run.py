"""Grading a whole class into an output folder. `grader grade` prints what this returns."""

from collections.abc import Callable, Sequence
from contextlib import ExitStack
from pathlib import Path
from typing import NamedTuple

from grader.course.config import Assignment
from grader.errors import UserError
from grader.gradebook import store
from grader.gradebook.decisions import read_decisions, require_students, rules_digest
from grader.gradebook.fingerprint import course_digest
from grader.gradebook.publish import Standing, publish
from grader.gradebook.run import changed, grade_and_save
from grader.submissions.discovery import discover


class ClassRun(NamedTuple):
    """What one call of `grade_class` did."""

    standings: list[Standing]  # everyone in the output folder
    previous_scores: dict[str, float | None]
    graded: int
    unchanged: int
    absent: list[str]  # students who are known to have no submission
    kept: list[str]  # students from earlier runs who were not in this one


def grade_class(
    assignment: Assignment,
    paths: Sequence[Path],
    out: Path,
    *,
    decisions: Sequence[Path] = (),
    sandbox: bool = True,
    jobs: int | None = None,
    scheduler: str | None = None,
    progress: Callable[[int, int], None] = lambda done, total: None,
) -> ClassRun:
    """Grade the submissions in `paths` that have changed, and write every report into `out`.

    `progress(done, total)` is called before the first is graded, and after each. This forks, so
    run no threads meanwhile. For the same results as the command, start Python with the
    variables in `REPRODUCIBLE_ENV`.
    """
    for path in paths:
        if out.resolve().is_relative_to(path.resolve()):
            raise UserError(f"{out} is inside {path}, so it would be graded. Choose another --out.")
    for path in decisions:
        if path.resolve().is_relative_to(out.resolve()):
            raise UserError(f"{path} would be lost if {out} were deleted. Keep it elsewhere.")
    with ExitStack() as stack:
        submissions, absent = discover(paths, assignment.exercises, stack)
        out.mkdir(mode=0o700, parents=True, exist_ok=True)
        stack.enter_context(store.locked(out))
        ledger = store.claim(out, assignment.name)
        records = store.saved_records(out)
        students = [submission.student for submission in submissions]
        kept = store.kept_students(out, records, students)

        ledger.decisions = [path.resolve() for path in decisions] or ledger.decisions
        ledger.rules = rules_digest(assignment, ledger.decisions)
        decided = read_decisions(assignment, ledger.decisions)
        require_students(decided, students + kept, absent)
        ledger.title, ledger.course, ledger.finished = assignment.title, assignment.root, False
        store.write(out, store.LEDGER, ledger)

        version = ledger.version = course_digest(assignment)
        if pending := changed(submissions, version, records, out):
            secrets = [*paths, out, *ledger.decisions] if sandbox else None
            progress(0, len(pending))
            saved = grade_and_save(assignment, pending, version, out, jobs, secrets, scheduler)
            for done, record in enumerate(saved, start=1):
                records[record.student] = record
                progress(done, len(pending))

        standings = publish(assignment, records.values(), decided, version, out)
        previous, ledger.finished = ledger.scores, True
        ledger.scores = {grade.student: grade.score for grade, *_ in standings}
        ledger.max_scores = {grade.student: grade.max_score for grade, *_ in standings}
        store.write(out, store.LEDGER, ledger)
    return ClassRun(standings, previous, len(pending), len(students) - len(pending), absent, kept)
