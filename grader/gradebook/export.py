"""Match final grades to an LMS's students, and write what is to be uploaded."""

import os
import re
from collections import defaultdict
from itertools import takewhile
from pathlib import Path
from typing import NamedTuple

from grader.course.config import load_assignment
from grader.errors import UserError
from grader.gradebook import store
from grader.gradebook.decisions import rules_digest
from grader.gradebook.lms import Gradebook, Learner, read_canvas, read_moodle
from grader.release.bundle import zipped
from grader.sheets import as_csv, key, read_sheet
from grader.submissions.files import Files
from grader.submissions.platforms import Receipt

Roster = dict[str, list[str]]  # the `key` of a submission's id -> its authors' ids in the LMS

ROSTER_STUDENT = ("github username", "student", "github", "username", "file", "filename")
ROSTER_ID = ("lms id", "id", "identifier", "canvas id", "moodle id")


class Export(NamedTuple):
    """What one call of `export_grades` did."""

    upload: Path  # the filled-in gradebook
    feedback: Path  # the zip of reports
    book: Gradebook
    outcomes: dict[str, list[str]]  # such as "Entered" or "Excused" -> those learners
    matched: int
    reports: int
    unmatched: list[str]  # submissions from nobody in the gradebook


def export_grades(
    out: Path, platform: str, gradebook: Path, column: str | None = None, roster: Path | None = None
) -> Export:
    """Fill in a "canvas" or "moodle" gradebook from the results in `out`, and zip the reports."""
    upload, feedback = out / f"{platform}.csv", out / f"{platform}-feedback.zip"
    if upload.exists() and upload.samefile(gradebook):
        raise UserError(f"{gradebook} would be overwritten. Give the downloaded file another name.")
    with store.locked(out):
        ledger = _finished_ledger(out)
        if platform == "canvas":
            book = read_canvas(gradebook, column, [ledger.title, ledger.assignment])
        else:
            book = read_moodle(gradebook, column)
        receipts = _receipts(out, ledger)
        matched, unmatched = _match(
            book, receipts, _read_roster(roster) if roster else {}, platform
        )
        if not matched:
            raise UserError(
                f"No student of {out}, such as {unmatched[0]!r}, is in {gradebook}. Check that it "
                "is this class's, or map the ids with --roster."
            )
        outcomes = _fill(book, matched, ledger, platform)
        reports = _reports(out, matched, receipts, platform)
        store.write(out, upload.name, as_csv(book.head + [row.cells for row in book.learners]))
        store.write(out, feedback.name, zipped(reports))
    return Export(upload, feedback, book, outcomes, len(matched), len(reports), unmatched)


def _receipts(out: Path, ledger: store.Ledger) -> dict[str, Receipt]:
    """Each student's receipt. Refuses results that were edited or are out of date."""
    records = store.saved_records(out)
    if edited := ledger.scores.keys() - records.keys():
        raise UserError(
            f"{out / 'students' / min(edited)} was edited or removed. Run `grader grade` "
            "again. To change a score, use a decisions file."
        )
    if stale := [student for student in ledger.scores if records[student].course != ledger.version]:
        raise UserError(
            f"{out / 'students' / min(stale)} was graded with an earlier course or grader than "
            "the rest. Give that submission to `grader grade` again, or delete its folder."
        )
    return {student: records[student].receipt for student in ledger.scores}


def _finished_ledger(out: Path) -> store.Ledger:
    """The final scores, unless they are incomplete or out of date."""
    ledger = store.load(out / store.LEDGER, store.Ledger)
    if ledger is None or not ledger.finished:
        raise UserError(f"{out} holds no finished run. Run `grader grade` with --out {out} first.")
    # Results that were made elsewhere, as in CI, have no course at hand to compare with.
    if os.access(ledger.course / "course.toml", os.R_OK):
        assignment = load_assignment(ledger.course, ledger.assignment)
        if rules_digest(assignment, ledger.decisions) != ledger.rules:
            raise UserError(
                f"The decisions or the late policy have changed since {out} was written. "
                "Run the same `grader grade` again first; it will be quick."
            )
    return ledger


def _read_roster(path: Path) -> Roster:
    sheet = read_sheet(
        path,
        lambda cells: all(set(cells) & set(names) for names in (ROSTER_STUDENT, ROSTER_ID)),
        "the columns student (a GitHub username or a file's name) and id (the LMS's)",
    )
    roster = defaultdict(list)
    for row in sheet.rows:
        student = re.sub(r"\.(ipynb|py|zip)$", "", key(row.get(*ROSTER_STUDENT)))
        if student and row.get(*ROSTER_ID):
            roster[student].append(row.get(*ROSTER_ID))
    return dict(roster)


def _match(
    book: Gradebook, receipts: dict[str, Receipt], roster: Roster, platform: str
) -> tuple[dict[str, str], list[str]]:
    """A map from a learner's id to their submission's, and the submissions that match nobody."""
    known: dict[str, dict[str, Learner]] = defaultdict(dict)
    for learner in book.learners:
        for alias in filter(None, [learner.id, *learner.aliases]):
            known[key(alias)][learner.id] = learner
    # GitHub Classroom calls every clone <assignment>-<username>.
    columns = zip(*(student.split("-")[:-1] for student in receipts))
    shared = takewhile(lambda words: len(words) > 1 and len(set(words)) == 1, columns)
    prefix = "".join(f"{words[0]}-" for words in shared)
    matched: dict[str, str] = {}
    unmatched = []
    for student, receipt in receipts.items():
        listed = roster.get(key(student)) or roster.get(key(student.removeprefix(prefix)))
        for alias in listed or [student]:
            found = list(known.get(key(alias), {}).values())
            if receipt.platform and not listed:
                found = [row for row in found if _is_author(row, student, receipt, platform)]
            if len(found) > 1:
                raise UserError(
                    f"{alias!r} could be {found[0].name!r} or {found[1].name!r}. In a --roster, "
                    f"give {student!r} an id that only one of them has, such as a login."
                )
            if not found:
                unmatched.append(f"{student} {f'as {alias}' if listed else receipt.name}".strip())
            elif matched.setdefault(found[0].id, student) != student:
                raise UserError(
                    f"{matched[found[0].id]!r} and {student!r} are both {found[0].name!r} in the "
                    "gradebook. Correct the roster, or remove one submission and its results."
                )
    return matched, unmatched


def _fill(
    book: Gradebook, matched: dict[str, str], ledger: store.Ledger, platform: str
) -> dict[str, list[str]]:
    """Enter the scores, and group the learners by outcome. With no score, the old mark stays."""
    outcomes = defaultdict(list)
    for learner in book.learners:
        student = matched.get(learner.id)
        if learner.excused:
            outcome = "Excused"
        elif student is None:
            outcome = "No submission"
        elif (score := ledger.scores[student]) is None:
            outcome = "No score yet"
        else:
            outcome, max_score = "Entered", ledger.max_scores[student]
            if platform == "moodle" and score > max_score:
                outcome, score = "Entered as the maximum, since Moodle takes no more", max_score
            if book.maximum and max_score:
                score = score * book.maximum / max_score
            learner.cells[book.column] = f"{round(score, 2):.10g}"
        outcomes[outcome].append(f"{learner.id} {learner.name}")
    return outcomes


def _reports(
    out: Path, matched: dict[str, str], receipts: dict[str, Receipt], platform: str
) -> Files:
    """Each report, under the file name that makes the LMS give it to the right student."""
    reports = {}
    for learner, student in matched.items():
        # Both platforms go by the numbers alone, and a digit in a name could misdirect Canvas.
        if platform == "moodle":
            name = f"Participant_{learner}_assignsubmission_file/report.html"
        elif receipts[student].canvas_file:
            name = f"report_{learner}_{receipts[student].canvas_file}_report.html"
        else:
            continue
        reports[name] = (out / "students" / student / "report.html").read_bytes()
    return reports


def _is_author(learner: Learner, student: str, receipt: Receipt, platform: str) -> bool:
    """Whether a submission that came from an LMS is this learner's."""
    same_id = receipt.platform == platform and learner.id == student
    # A Moodle group's folder has the group's id, which may also be some participant's.
    return same_id and (platform == "canvas" or _has_name(learner, receipt.name))


def _has_name(learner: Learner, name: str) -> bool:
    """Compares sorted letters, so that "Lee, Ann" equals "Ann Lee"."""
    letters = [sorted(filter(str.isalnum, key(text))) for text in (name, *learner.cells)]
    bare_identifier = sorted(filter(str.isalpha, key(learner.aliases[0])))  # blind marking
    in_group_folder = key(name).endswith(f"-{key(learner.name)}")  # before Moodle 4
    return in_group_folder or letters[0] in [*letters[1:], bare_identifier]
