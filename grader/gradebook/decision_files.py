"""Which files hold the staff's decisions, and which files beside them do not."""

import hashlib
from collections.abc import Sequence
from pathlib import Path
from typing import NamedTuple

from grader.course.config import Assignment, load_course
from grader.errors import UserError
from grader.gradebook.entries import is_from_page
from grader.gradebook.fingerprint import digest
from grader.sheets import NoHeader, Sheet, read_sheet

WORKBOOKS = (".xlsx", ".xls", ".ods", ".numbers")


class DecisionFiles(NamedTuple):
    """The decisions of one run."""

    paths: list[Path]  # to remember for the next run; empty for the course's own alone
    sheets: list[Sheet]
    unused: list[str]  # each as "its path: why"
    rules: str  # a digest that changes when a decision, the due date or the late policy does
    marks: str  # the same for the files that `grader mark` writes
    set_aside: str  # a digest of the course's own files, where others were named in their place


def find_decisions(
    assignment: Assignment,
    given: Sequence[Path] = (),
    remembered: Sequence[Path] = (),
    aside: str = "",
) -> DecisionFiles:
    """The files at the paths that are `given`, else at the `remembered`, else the course's own.

    The course's own join the remembered once they differ from `aside`, the last run's `set_aside`.
    """
    folder, assignments = assignment.root / "decisions", load_course(assignment.root)
    places = {
        place: place.name if place.is_dir() else place.stem  # the assignment that it is named for
        for place in sorted(folder.glob("[!.~]*"))
    }
    own = [place for place in places if places[place] == assignment.name]
    own_files = [file for place in own for file in _files_at(place)]
    set_aside = digest(file.read_bytes() for file in own_files)
    paths = [path.resolve() for path in given] or list(remembered)
    if paths and not given and aside not in ("", set_aside):
        paths += [place for place in own if place not in paths]
    for path in paths:
        if not path.exists():
            raise UserError(f"{path} held decisions and is gone. Restore it, or give --decisions.")
    files = list(dict.fromkeys(file for path in paths or own for file in _files_at(path)))
    sheets, unused = [], []
    for file in files:
        if sheet := _read(file, was_named=file in paths and file not in own):
            sheets.append(sheet)
        else:
            unused.append(f"{file}: it is not a CSV file with a column named student")
    if unused and not sheets:  # such as a folder that is named in order to have no decisions
        unused = [
            f"{path}: it holds no CSV file with a column named student" for path in paths or own
        ]
    unused += [f"{file}: --decisions names others" for file in own_files if file not in files]
    unused += [
        f"{file}: it is not in the folder of any assignment"
        for place in places
        for file in _files_at(place)
        if places[place] not in assignments and file not in files
    ]
    policy = assignment.model_dump_json(include={"due", "late"})
    pages = [sheet for sheet in sheets if any(map(is_from_page, sheet.rows))]
    contents = [sheet.path.read_bytes() for sheet in sheets if sheet not in pages]
    marks = digest(sheet.path.read_bytes() for sheet in pages) if pages else ""
    rules = hashlib.sha256(repr((policy, contents)).encode()).hexdigest()
    return DecisionFiles(paths, sheets, unused, rules, marks, set_aside)


def _files_at(path: Path) -> list[Path]:
    """The file, or those in the folder, without an editor's checkpoints, locks and backups."""
    if not path.is_dir():
        return [path]
    return [file for child in sorted(path.glob("[!.~]*")) for file in _files_at(child)]


def _read(file: Path, was_named: bool) -> Sheet | None:
    ending = file.suffix.lower()
    if ending in WORKBOOKS and (was_named or not file.with_suffix(".csv").exists()):
        raise UserError(f"{file} would not be read. Save it as CSV UTF-8 too.")
    required = was_named or ending in (".csv", ".tsv")
    try:
        if required or ending in (".txt", ""):
            return read_sheet(file, lambda cells: "student" in cells, "a column named student")
    except NoHeader:
        if required:
            raise
    return None
