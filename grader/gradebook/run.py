"""Grade the submissions that have changed, and save each result as it arrives."""

from collections.abc import Iterator, Sequence
from contextlib import ExitStack, closing
from itertools import chain
from pathlib import Path
from typing import NamedTuple

from grader.course.config import Assignment
from grader.errors import Unreadable
from grader.gradebook import store
from grader.gradebook.fingerprint import digest
from grader.gradebook.store import Record
from grader.reports.pages import work_page
from grader.result import Result, Status
from grader.submissions.files import Files, unpack
from grader.submissions.submission import Receipt, Submission


class _Work(NamedTuple):
    """A submission whose files have been read."""

    record: Record
    files: Files
    fault: str  # why there are no files
    notes: list[str]
    concerns: list[str]


def changed(
    submissions: list[Submission], version: str, saved: dict[str, Record], out: Path
) -> list[Submission]:
    """The submissions that need grading. For the others, only the saved receipt is updated."""
    pending = []
    for submission in submissions:
        if (old := saved.get(submission.student)) is None:
            pending.append(submission)
            continue
        new = _read(submission, version).record
        # Away from its download, work keeps its author's details, but new work loses the old time.
        if submission.receipt == Receipt():
            other_work = {} if new.is_work(old.identity) else {"submitted": None, "replaced": True}
            submission.receipt = old.receipt.model_copy(update=other_work)
        if old.course == version and old.work == new.work:
            old.receipt = submission.receipt
            store.write(out, f"students/{old.student}/{store.RECORD}", old)
        else:
            pending.append(submission)
    return pending


def grade_and_save(
    assignment: Assignment,
    submissions: list[Submission],
    version: str,
    out: Path,
    jobs: int | None,
    secrets: Sequence[Path] | None,  # None skips the proof of confinement
    scheduler: str | None = None,
) -> Iterator[Record]:
    """Yield each student's record once it is on disk. `secrets` must be out of a kernel's reach."""
    from grader.judge.session import open_judge  # slow to import, so only when there is work

    reading: dict[str, _Work] = {}  # only the few that are being graded
    ungradable: list[Result] = []

    def readable() -> Iterator[tuple[str, Files]]:
        for submission in submissions:
            work = reading[submission.student] = _read(submission, version)
            if work.fault:
                status: Status = "grader-error" if submission.error else "unreadable"
                ungradable.append(judge.without_score(submission.student, status, work.fault))
            else:
                yield submission.student, work.files

    with open_judge(assignment, hidden=True, version=version) as judge, ExitStack() as stack:
        if secrets is not None and not scheduler:
            judge.require_confinement(secrets)
        judge.require_full_marks_for_the_reference()
        if scheduler:
            from grader.cluster.dispatch import grade_on_cluster

            results = grade_on_cluster(scheduler, judge, readable(), secrets)
        else:
            # If saving fails, the forks must end before the kernels that they wait for.
            results = stack.enter_context(closing(judge.grade_all(readable(), jobs)))
        for result in chain(results, ungradable):
            work = reading.pop(result.student)
            result.notes = result.notes + work.notes
            result.concerns = result.concerns + work.concerns
            if result.status == "grader-error":
                work.record.work = ""  # matches nothing, so the next run tries again
            store.save(out, work.record, result, work_page(result, work.record.receipt.name))
            yield work.record


def _read(submission: Submission, version: str) -> _Work:
    files: Files = {}
    left_out: list[str] = []
    fault = submission.error
    if not fault:
        try:
            files, left_out = unpack(submission.entry)
        except Unreadable as error:
            fault = str(error)
    notes = submission.notes + left_out
    work = digest([repr((fault, notes, list(files))), *files.values()])
    record = Record(
        student=submission.student, receipt=submission.receipt, course=version, work=work
    )
    record.contents = digest(sorted(files.values())) if files else ""
    return _Work(record, files, fault, notes, submission.concerns + left_out)
