"""nbgrader's `submitted/` folder: STUDENT/ASSIGNMENT/, with the time of each in timestamp.txt."""

import re
from contextlib import suppress
from datetime import UTC, datetime
from zoneinfo import ZoneInfo, ZoneInfoNotFoundError

from grader.course.config import Assignment
from grader.errors import Unreadable, UserError
from grader.submissions.entries import Entry
from grader.submissions.submission import Submission, as_id

FOLDER = "submitted"


def collected(entry: Entry, assignment: Assignment) -> list[Submission]:
    """Each student's folder for this assignment. Empty if `entry` is not such a tree."""
    if entry.name != FOLDER or not entry.scan:
        return []
    pairs = [
        (student, folder)
        for student in entry.children()
        if student.scan
        for folder in student.children()
        if folder.scan
    ]
    names = {folder.name for _, folder in pairs}
    wanted = {name for name in names if re.sub(r"[^\w-]+", "-", name).strip("-") == assignment.name}
    if not wanted and assignment.source:  # it was named after its notebook
        notebooks = assignment.notebooks.notebooks.keys()
        wanted = {folder.name for _, folder in pairs if notebooks & _files(folder).keys()}
    if len(wanted) > 1:
        raise UserError(
            f"{FOLDER} has the work for {assignment.name} in folders named "
            f"{' and '.join(sorted(wanted))}. Name it after one of those in course.toml."
        )
    return [_submission(student, folder) for student, folder in pairs if folder.name in wanted]


def _files(folder: Entry) -> dict[str, Entry]:
    return {child.name: child for child in folder.children() if child.open}


def _submission(student: Entry, folder: Entry) -> Submission:
    submission = Submission(as_id(student.name), f"{FOLDER}/{student.name}/{folder.name}", folder)
    if stamp := _files(folder).get("timestamp.txt"):
        with suppress(Unreadable, ValueError, ZoneInfoNotFoundError, OSError):
            text = stamp.read(100).decode().strip()
            clock, _, zone = text.rpartition(" ")
            if zone[:1].isalpha():  # nbgrader's `timezone`: "UTC", or such as "Europe/Oslo"
                time = datetime.fromisoformat(clock)
                time = time.replace(tzinfo=UTC if zone == "UTC" else ZoneInfo(zone))
            else:
                time = datetime.fromisoformat(text)
            submission.receipt.submitted = time if time.tzinfo else None
        if not submission.receipt.submitted:
            submission.concerns.append("Its timestamp.txt has no time with a zone that is clear.")
    return submission
