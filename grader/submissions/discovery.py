"""From the paths on the command line to the students in them."""

import re
from collections.abc import Collection, Sequence
from contextlib import ExitStack, suppress
from pathlib import Path

from grader.errors import Unreadable, UserError
from grader.sheets import key, moment, read_sheet
from grader.submissions.entries import Entry, as_unreadable, on_disk, unzipped
from grader.submissions.platforms import Submission, by_name, identify

COLLECTORS_RECORD = "submissions.csv"
CLASSROOM50 = re.compile(r"(.+)_submissions_\d{4}_\d\d_\d\d_T_\d\d_\d\d_\d\d")


def discover(
    paths: Sequence[Path], exercises: Collection[str], open_zips: ExitStack
) -> tuple[list[Submission], list[str]]:
    """The submissions by id, and the students who are known to have none."""
    modules = {f"{exercise}.py" for exercise in exercises}
    found: dict[str, Submission] = {}
    absent: list[str] = []
    for path in paths:
        # Among several paths, as from submissions/*, a link may be a student's own.
        entry = on_disk(path, follow_link=len(paths) == 1)
        try:
            submissions = _students_in(path, entry, modules, open_zips, absent)
        except Unreadable as error:
            if len(paths) == 1:
                raise UserError(f"{error} Download or copy it again.") from error
            submissions = [by_name(entry)]
        for submission in submissions:
            submission.origin = f"{submission.origin!r} from {path}"
            if (other := found.setdefault(key(submission.student), submission)) is not submission:
                raise UserError(
                    f"{other.origin} and {submission.origin} would both be the student "
                    f"{submission.student!r}. Rename or remove one. If a path is one student's "
                    "folder or zip, name the folder that holds it instead."
                )
    if not found:
        raise UserError(f"There are no submissions in {', '.join(map(str, paths))}.")
    return [found[student] for student in sorted(found)], absent


def _students_in(
    path: Path, entry: Entry, modules: set[str], open_zips: ExitStack, absent: list[str]
) -> list[Submission]:
    if not entry.scan and not entry.is_zip:
        return identify([entry])
    with ExitStack() as opened:
        inside = _listing(entry, opened)
        if any(child.name in modules for child in inside):
            return [by_name(entry)]
        # A download that was unpacked and zipped again, or dropped in a folder, has a wrapper.
        if len(inside) == 1 and not _from_lms(inside):
            with suppress(Unreadable):
                if _from_lms(wrapped := _listing(inside[0], opened)):
                    inside = wrapped
        open_zips.push(opened.pop_all())
    if download := CLASSROOM50.fullmatch(entry.name):
        submissions = [by_name(child) for child in inside if child.scan]
        for submission in submissions:
            submission.student = submission.student.removeprefix(f"{download[1]}-")
        return submissions
    # If submissions.csv is the only file here, it is from `grader collect`, not from a student.
    if entry.scan and [child.name for child in inside if not child.scan] == [COLLECTORS_RECORD]:
        clones = [by_name(child) for child in inside if child.scan]
        return _with_record(path / COLLECTORS_RECORD, clones, absent)
    return identify(inside)


def _listing(entry: Entry, opened: ExitStack) -> list[Entry]:
    if entry.open and entry.is_zip:
        with as_unreadable(entry.name):
            stream = opened.enter_context(entry.open())
        return unzipped(entry.name, stream).children()
    return entry.children()


def _from_lms(entries: list[Entry]) -> bool:
    return bool(entries) and all(found.receipt.platform for found in identify(entries))


def _with_record(path: Path, clones: list[Submission], absent: list[str]) -> list[Submission]:
    """Add what the collector noted of each repository: its time, its commit, or a failure."""
    submissions = {key(clone.student): clone for clone in clones}
    for row in read_sheet(path, lambda cells: "student" in cells, "a column named student").rows:
        student, error = row.get("student"), row.get("error")
        if error and key(student) not in submissions:
            clones.append(by_name(Entry(student, scan=list)))
            submissions[key(student)] = clones[-1]
        if submission := submissions.get(key(student)):
            submission.error = error
            submission.receipt.submitted = moment(row, "submitted", None)
            submission.notes = [f"Graded commit {row.get('commit')}."] * bool(row.get("commit"))
        else:
            absent.append(student)
    return clones
