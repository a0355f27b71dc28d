"""The class's repositories as they stood at the deadline, in a folder for `grader grade`."""

import re
from collections import Counter
from contextlib import suppress
from datetime import timedelta
from pathlib import Path
from typing import NamedTuple

from grader.course.config import Assignment
from grader.errors import UserError
from grader.gradebook.decision_files import find_decisions
from grader.gradebook.decisions import Decision, read_decisions
from grader.gradebook.marks import Marks
from grader.platforms.repositories import Missing, Repository, names_in
from grader.sheets import as_csv, key, read_sheet
from grader.submissions.records import COLLECTORS_RECORD, GROUP

USERNAME_COLUMNS = ("github username", "username")  # as Classroom and Classroom 50 name it
STAFF_ROLES = ("teacher", "hta", "ta")  # in Classroom 50's roster


class Collected(NamedTuple):
    """A row of submissions.csv. With neither a commit nor an error, nothing was pushed in time."""

    student: str
    submitted: str = ""
    commit: str = ""
    error: str = ""
    concern: str = ""


class Roster(NamedTuple):
    """GitHub usernames, in lower case."""

    students: list[str]
    staff: set[str]
    left_out: list[str]  # each as "its place: why"


def read_roster(path: Path) -> Roster:
    sheet = read_sheet(
        path,
        lambda cells: any(column in cells for column in USERNAME_COLUMNS),
        "a column named username or github_username",
    )
    students, staff, left_out = set(), set(), []
    for row in sheet.rows:
        name = row.get(*USERNAME_COLUMNS).removeprefix("@")
        if key(row.get("role")) in STAFF_ROLES:
            staff.add(key(name))
            left_out.append(f"{row.place}: the role is a staff role")
        elif not name:
            left_out.append(f"{row.place}: it has no username")
        elif re.fullmatch(r"\w[\w-]*", name, re.ASCII):
            students.add(key(name))
        else:
            raise UserError(f"{row.place}: {name!r} is not a GitHub username. Correct it.")
    if not students:
        raise UserError(f"{path} lists no GitHub username. Add a row for each student.")
    return Roster(sorted(students), staff - students - {""}, left_out)


def collect_all(
    assignment: Assignment, roster: Roster, prefix: str, token: str, late_days: int, out: Path
) -> tuple[list[Collected], list[str]]:
    """Fill `out` from the students' repositories. Returns a record of each, and who is staff."""
    sheets = find_decisions(assignment).sheets
    decisions = read_decisions(sheets, assignment.due, Marks(sheets, assignment))
    leeway = max(timedelta(days=late_days), timedelta(minutes=assignment.late.grace_minutes))
    # Work left from another run would be graded as if it had been pushed in time.
    if any(out.glob("*")):
        raise UserError(f"{out} is not empty. Delete it, or choose another --out.")
    out.mkdir(parents=True, exist_ok=True)
    out.chmod(0o700)
    found = _repositories(roster.students, prefix, token)
    staff = _staff(roster, {place for place in found.values() if isinstance(place, Repository)})

    def collect(student: str, repository: Repository | OSError) -> Collected:
        if isinstance(repository, OSError):
            raise repository
        due = decisions.get(student, Decision()).due or assignment.due
        pushes = [push for push in repository.pushes if push.author not in staff]
        # Once the student is seen to push, an account that is not on the roster is someone else's.
        own = [push for push in pushes if push.author in ("", *roster.students)] or pushes
        in_time = [push for push in pushes if due is None or push.time <= due + leeway]
        push, concern = next((push for push in in_time if push in own), None), ""
        if in_time and (author := in_time[0].author) not in ("", *roster.students):
            outcome = "counts" if in_time[0] == push else "was left out"
            concern = f"The last push, by {author}, who is not on the roster, {outcome}."
        if push is None:
            return Collected(student, concern=concern)
        content = repository.zipped(push.commit)
        (out / student).mkdir()
        (out / student / "repository.zip").write_bytes(content)
        return Collected(student, push.time.isoformat(), push.commit, concern=concern)

    rows = []
    for student, repository in found.items():  # one at a time, as GitHub asks
        try:
            rows.append(collect(student, repository))
        except OSError as error:
            name = repository.name if isinstance(repository, Repository) else prefix + student
            rows.append(Collected(student, error=f"{name} could not be collected: {error}"))
    (out / COLLECTORS_RECORD).write_bytes(as_csv([Collected._fields, *rows]).encode())
    return rows, sorted(staff)


def _repositories(students: list[str], prefix: str, token: str) -> dict[str, Repository | OSError]:
    """Each student's own repository, else their group's, else why there is none."""
    found: dict[str, Repository | OSError] = {}
    for student in students:
        try:
            found[student] = Repository(prefix + student, token)
        except OSError as error:
            found[student] = error
    missing = {student for student in students if isinstance(found[student], Missing)}
    try:
        for name in names_in(prefix.partition("/")[0], token) if missing else ():
            if re.fullmatch(re.escape(prefix) + GROUP, name, re.IGNORECASE):
                group = Repository(name, token)
                for member in group.writers() & missing:
                    is_first = isinstance(found[member], Missing)
                    found[member] = group if is_first else OSError("they are in several groups")
    except OSError as error:
        found |= dict.fromkeys(missing, OSError(f"it was not found, nor any group's: {error}"))
    return found


def _staff(roster: Roster, repositories: set[Repository]) -> set[str]:
    """The roster's staff, bots, and any other account that pushes to several repositories."""
    reach: Counter[str] = Counter()
    for repository in repositories:
        with suppress(OSError):  # it is recorded when this repository is collected
            reach.update({push.author for push in repository.pushes} - {"", *roster.students})
    return roster.staff | {name for name in reach if reach[name] > 1 or name.endswith("[bot]")}
