"""The class's repositories as they stood at the deadline, in a folder for `grader grade`."""

import re
from concurrent.futures import ThreadPoolExecutor
from datetime import timedelta
from http.client import HTTPException
from pathlib import Path
from typing import NamedTuple

from grader.course.config import Assignment
from grader.errors import UserError
from grader.gradebook.decisions import Decision, read_decisions
from grader.platforms.repositories import Repository
from grader.sheets import as_csv, key, read_sheet
from grader.submissions.discovery import COLLECTORS_RECORD

USERNAME_COLUMNS = ("github username", "username")  # as Classroom and Classroom 50 name it
STAFF_ROLES = ("teacher", "hta", "ta")  # in Classroom 50's roster
DOWNLOADS_AT_ONCE = 6


class Collected(NamedTuple):
    """A row of submissions.csv. With neither a commit nor an error, nothing was pushed in time."""

    student: str
    submitted: str = ""
    commit: str = ""
    error: str = ""


def read_roster(path: Path) -> tuple[list[str], list[str]]:
    """The students' GitHub usernames, and a sentence on each row that is left out."""
    sheet = read_sheet(
        path,
        lambda cells: any(column in cells for column in USERNAME_COLUMNS),
        "a column named username or github_username",
    )
    students, left_out = set(), []
    for row in sheet.rows:
        if key(row.get("role")) in STAFF_ROLES:
            left_out.append(f"Left out {row.place}: the role is a staff role.")
        elif not (name := row.get(*USERNAME_COLUMNS).removeprefix("@")):
            left_out.append(f"Left out {row.place}: it has no username.")
        elif re.fullmatch(r"\w[\w-]*", name, re.ASCII):
            students.add(key(name))
        else:
            raise UserError(f"{row.place}: {name!r} is not a GitHub username. Correct it.")
    if not students:
        raise UserError(f"{path} lists no GitHub username. Add a row for each student.")
    return sorted(students), left_out


def collect_all(
    assignment: Assignment, students: list[str], prefix: str, token: str, late_days: int, out: Path
) -> list[Collected]:
    """Fill `out` from the repositories named `prefix` + student, with a record of each."""
    decisions = read_decisions(assignment)
    leeway = max(timedelta(days=late_days), timedelta(minutes=assignment.late.grace_minutes))
    # Work left from another run would be graded as if it had been pushed in time.
    if any(out.glob("*")):
        raise UserError(f"{out} is not empty. Delete it, or choose another --out.")
    out.mkdir(mode=0o700, parents=True, exist_ok=True)

    def collect(student: str) -> Collected:
        due = decisions.get(student, Decision()).due or assignment.due
        try:
            repository = Repository(prefix + student, token)
            if not (push := repository.last_push(until=due + leeway if due else None)):
                return Collected(student)
            content = repository.zipped(push.commit)
        except (OSError, HTTPException, ValueError) as error:
            return Collected(student, error=f"{prefix}{student} could not be collected: {error}")
        (out / student).mkdir()
        (out / student / "repository.zip").write_bytes(content)
        return Collected(student, push.time.isoformat(), push.commit)

    with ThreadPoolExecutor(DOWNLOADS_AT_ONCE) as pool:
        rows = list(pool.map(collect, students))
    (out / COLLECTORS_RECORD).write_bytes(as_csv([Collected._fields, *rows]).encode())
    return rows
