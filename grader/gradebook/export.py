"""Enter final grades in an LMS's gradebook, and write what is to be uploaded."""

from collections.abc import Sequence
from contextlib import ExitStack
from dataclasses import dataclass, field
from itertools import combinations
from pathlib import Path
from typing import NamedTuple

from grader.errors import UserError
from grader.gradebook import reopening, store
from grader.gradebook.decision_files import find_decisions
from grader.gradebook.lms import Gradebook, read_gradebook
from grader.gradebook.matching import match, read_roster
from grader.release.bundle import zipped
from grader.sheets import key, number
from grader.submissions.files import Files
from grader.submissions.platforms import PLATFORMS
from grader.submissions.submission import Receipt, as_id

EXCUSED = ("ex", "exempt")


@dataclass
class Column:
    """What was entered from one folder of results."""

    out: Path
    ledger: store.Ledger
    index: int
    maximum: float | None
    matched: dict[str, str]  # a learner's id -> their submission's
    unmatched: list[str]  # submissions from nobody in the gradebook
    concerns: list[str]
    reports: Files = field(default_factory=dict)  # by their names in the zip
    without_report: list[str] = field(default_factory=list)  # each as "the learner: why"
    # Such as "Entered" or "Excused" -> those learners.
    outcomes: dict[str, list[str]] = field(default_factory=dict)


class Export(NamedTuple):
    """What one call of `export_grades` did."""

    upload: Path  # the filled-in gradebook
    book: Gradebook
    columns: list[Column]
    unused: list[str]  # rows of the gradebook and the roster


def export_grades(
    folders: Sequence[Path],
    platform: str,
    gradebook: Path,
    columns: Sequence[str] = (),
    roster: Path | None = None,
) -> Export:
    """Fill in a gradebook from these folders of results, and zip each one's reports.

    `columns` names each folder's column, where that is unclear. The first folder gets the upload.
    """
    upload = folders[0] / f"{platform}.csv"
    if upload.exists() and upload.samefile(gradebook):
        raise UserError(f"{gradebook} would be overwritten. Give the downloaded file another name.")
    if len(columns := columns or [""] * len(folders)) != len(folders):
        raise UserError("Give one --column for each folder of results, in the same order.")
    with ExitStack() as stack:
        for out in folders:
            stack.enter_context(store.locked(out))
        ledgers = [_finished_ledger(out) for out in folders]
        book = read_gradebook(gradebook, PLATFORMS[platform])
        authors, unused = read_roster(roster) if roster else ({}, [])
        done = []
        for out, (ledger, concerns), wanted in zip(folders, ledgers, columns):
            index, maximum = book.column(wanted, [ledger.title, ledger.assignment])
            receipts = _receipts(out, ledger)
            matched, unmatched = match(book, receipts, authors)
            if not matched:
                raise UserError(
                    f"No student of {out}, such as {unmatched[0]!r}, is in {gradebook}. Check that "
                    "it is this class's and has names and ids, or map the ids with --roster."
                )
            done.append(Column(out, ledger, index, maximum, matched, unmatched, concerns))
            _add_reports(book, done[-1], receipts)
        _require_apart(done)
        for column in done:
            _fill(book, column, [other for other in done if other.index == column.index])
            store.write(column.out, f"{platform}-feedback.zip", zipped(column.reports))
        for column in done[1:]:
            column.ledger.exported_to = sorted({*column.ledger.exported_to, folders[0].resolve()})
            store.write(column.out, store.LEDGER, column.ledger)
        store.write(folders[0], upload.name, book.as_upload({column.index for column in done}))
    return Export(upload, book, done, book.unused + unused)


def _require_apart(columns: list[Column]) -> None:
    """Only one assignment's results may share a column, and only for different students."""
    for one, other in combinations(columns, 2):
        both = one.matched.keys() & other.matched.keys()
        if one.index == other.index and (both or one.ledger.assignment != other.ledger.assignment):
            whose = f" for {min(both)!r}" if both else ""
            raise UserError(
                f"{one.out} and {other.out} both have a grade{whose} in one column. Give a "
                "--column for each, or export each by itself."
            )


def _finished_ledger(out: Path) -> tuple[store.Ledger, list[str]]:
    """The final scores, unless they are incomplete or out of date, and what is in doubt."""
    ledger = reopening.finished_ledger(out)
    if at_hand := reopening.find_its_course(out, ledger):
        assignment = reopening.course_of(out, ledger, at_hand)
        decided = find_decisions(assignment, remembered=ledger.decisions, aside=ledger.set_aside)
        if decided.rules != ledger.rules:
            raise UserError(
                f"The decisions or the late policy have changed since {out} was written. Run the "
                "same `grader grade` again first."
            )
        if decided.marks != ledger.marks:
            reopening.apply_marks(out, assignment)
            ledger = reopening.finished_ledger(out)
    unchecked = ["Whether the tests have changed since this run is not known."]
    doubts = [f"{student}: decided for earlier work" for student in ledger.decided_for_other_work]
    return ledger, doubts if at_hand and ledger.tests else unchecked + doubts


def _receipts(out: Path, ledger: store.Ledger) -> dict[str, Receipt]:
    """Each student's receipt. Refuses results that were edited or are out of date."""
    records = reopening.whole_records(out, ledger)
    if stale := [student for student in ledger.scores if records[student].course != ledger.version]:
        raise UserError(
            f"{out / 'students' / min(stale)} was graded with an earlier course or grader than "
            "the rest. Give that submission to `grader grade` again, or delete its folder."
        )
    return {student: records[student].receipt for student in ledger.scores}


def _fill(book: Gradebook, column: Column, sharing: list[Column]) -> None:
    """Enter the scores, and group the learners by outcome. With no score, the old mark stays."""
    for learner in book.learners:
        student = column.matched.get(learner.id)
        if student is None and any(learner.id in other.matched for other in sharing):
            continue
        earlier = learner.cells[column.index]
        if key(earlier) in EXCUSED:
            outcome = "Excused"
        elif student is None:
            outcome = "No submission"
        elif (score := column.ledger.scores[student]) is None:
            outcome = "Not marked yet" if student in column.ledger.unmarked else "No score yet"
        else:
            outcome, max_score = "Entered", column.ledger.max_scores[student]
            if score > max_score and not book.platform.extra_credit:
                outcome = f"Entered as the maximum, since {book.platform.title} takes no more"
                score = max_score
            if column.maximum and max_score:
                score = score * column.maximum / max_score
            mark = learner.cells[column.index] = f"{round(score, 2):.10g}"
            if number(earlier) not in (None, round(score, 2)):
                column.concerns.append(f"{learner}: {mark} replaces {earlier}")
            if learner.is_locked:
                column.concerns.append(f"{learner}: the LMS has locked this mark")
        column.outcomes.setdefault(outcome, []).append(str(learner))


def _add_reports(book: Gradebook, column: Column, receipts: dict[str, Receipt]) -> None:
    """Each report, under the file name that makes the LMS give it to the right student."""
    learners = {learner.id: learner for learner in book.learners}
    for learner, student in column.matched.items():
        known = {part: value for part, value in receipts[student] if value}
        try:
            name = book.platform.report.format(learner=as_id(learner), **known)
        except KeyError:
            why = f"{book.platform.title} takes one only for work that it received"
            column.without_report.append(f"{learners[learner]}: {why}")
            continue
        if student in column.ledger.unmarked:
            column.without_report.append(f"{learners[learner]}: not marked yet")
        else:
            column.reports[name] = (column.out / "students" / student / "report.html").read_bytes()
