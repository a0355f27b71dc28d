"""What the tool that downloaded a class's repositories wrote down about them."""

import re
from collections import Counter
from datetime import datetime
from pathlib import Path

from grader.errors import UserError
from grader.sheets import MAX_BYTES, NoHeader, Row, key, moment, read_sheet
from grader.submissions.entries import Entry
from grader.submissions.submission import Submission, by_name

COLLECTORS_RECORD, CLASSROOM50_RECORD = RECORDS = ("submissions.csv", "scores.csv")
CLASSROOM50_FOLDER = re.compile(r"(.+)_submissions_\d{4}_\d\d_\d\d_T_\d\d_\d\d_\d\d")
GROUP = r"group-\d+"  # stands for the username in the name of a Classroom 50 team's repository


def apply_record(
    folder: Path, record: Entry, submissions: list[Submission], due: datetime | None
) -> list[str]:
    """Add each repository's time, commit or failure. Returns who is listed but has no work."""
    found, absent = {key(submission.student): submission for submission in submissions}, []
    rows: dict[str, Row] = {}
    for row in _rows(folder, record, "student"):
        student, error = row.get("student"), row.get("error")
        if not student or rows.setdefault(key(student), row).cells != row.cells:
            raise UserError(f"{row.place} names no student, or repeats one. Keep one row for each.")
        if error and key(student) not in found:
            found[key(student)] = by_name(Entry(student, scan=list))
            submissions.append(found[key(student)])
        if submission := found.get(key(student)):
            submission.error = error
            submission.receipt.submitted = (
                moment(row, "submitted", due) or submission.receipt.submitted
            )
            submission.notes += [f"Graded commit {row.get('commit')}."] * bool(row.get("commit"))
            submission.concerns += filter(None, [row.get("concern")])
        elif row.get("submitted"):
            raise UserError(
                f"{row.place} has a time for {student!r}, but no submission has that id. "
                "Correct the id, or delete the row."
            )
        elif student not in absent:
            absent.append(student)
    return absent


def classroom50_prefix(folder: Path, record: Entry | None, clones: list[str]) -> str:
    """The `classroom-assignment-` before the username in each clone's name, or ""."""
    if named := CLASSROOM50_FOLDER.fullmatch(folder.name):
        return f"{named[1]}-"
    try:
        usernames = {key(row.get("username")) for row in _rows(folder, record, "username")}
    except NoHeader:
        return ""
    # All three parts may hold hyphens, so take the cut that leaves most known usernames.
    cuts = Counter(
        clone[: hyphen.end()]
        for clone in clones
        for hyphen in re.finditer("-", clone)
        if (rest := key(clone[hyphen.end() :])) in usernames or re.fullmatch(GROUP, rest)
    )
    return max(cuts, key=cuts.__getitem__, default="")


def _rows(folder: Path, record: Entry | None, column: str) -> list[Row]:
    if record is None:
        return []
    path, content = folder / record.name, record.read(MAX_BYTES + 1)
    return read_sheet(path, lambda cells: column in cells, f"a column named {column}", content).rows
