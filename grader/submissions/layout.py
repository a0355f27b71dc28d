"""Is this folder or zip one student's work, or a class?"""

import re
from contextlib import ExitStack, suppress
from itertools import islice
from pathlib import Path, PurePosixPath

from grader.course.config import Assignment
from grader.errors import Unreadable, UserError
from grader.submissions.authors import uploads_in
from grader.submissions.entries import Entry, as_unreadable, unzipped
from grader.submissions.files import MB, is_code, unpack
from grader.submissions.records import RECORDS

PAPERWORK = (".csv", ".tsv", ".xls", ".xlsx", ".md", ".txt", "index.html")
WORKS_PER_STRAY = 3  # a class has at least so many works for each file that names no student


def open_class(
    path: Path, entry: Entry, assignment: Assignment, read_as: str | None, open_zips: ExitStack
) -> tuple[str, list[Entry]] | None:
    """The name and the entries of the class at `path`. None if it is one student's work."""
    if not (entry.scan or entry.is_zip):
        return None
    opened = open_zips.enter_context(ExitStack())
    name, inside = entry.name, _listing(entry, opened)
    shape = _shape(inside, assignment)
    # Unpacking a download, or zipping a folder, wraps it in one more folder.
    while shape in ("student", "") and len(only := _without_paperwork(inside)) == 1:
        wrapped = []
        with suppress(Unreadable):
            wrapped = _listing(only[0], opened)
        inner = _shape(wrapped, assignment)
        same_name = f"{only[0].name}.zip" == name
        if inner == "download" or (entry.is_zip and (inner == "class" or same_name)):
            name, inside, shape = only[0].name, wrapped, inner
        else:
            shape = "unclear" if inner == "class" else shape
            break
    # A Canvas upload's name is easy to come by, as in cs_101_2027_all.zip, so look inside it too.
    upload = [] if read_as == "class" else uploads_in([entry])
    if upload and upload[0].platform == "canvas" and shape == "class" and not read_as:
        raise UserError(f"{path} may be one upload to Canvas. Give --as canvas, or --as class.")
    if shape != "download" and (upload or (shape == "student" and not read_as)):
        opened.close()  # there may be more such paths than files can be open
        return None
    if read_as or shape in ("download", "class") or not (shape or entry.is_zip):
        return name.removesuffix(".zip"), inside
    raise UserError(
        f"{path} holds {', '.join(child.name for child in inside[:5]) or 'nothing'}, and could be "
        "one student's work or a class. Give --as student, or --as class if each of those is a "
        "student. If one of them holds the class, name that one."
    )


def names_no_student(entry: Entry, assignment: Assignment) -> bool:
    """Whether it is named after the assignment, as `bpe (1).ipynb` and `merge.py` are."""
    name = re.sub(r" ?\(\d+\)", "", entry.name).lower()
    handed_out = [assignment.name + ending for ending in ("", ".ipynb", ".py", ".zip")]
    handed_out += ["exercises", *(f"{exercise}.py" for exercise in assignment.outline)]
    handed_out += assignment.notebooks.notebooks if assignment.source else []
    return name in map(str.lower, handed_out)


def is_paperwork(entry: Entry) -> bool:
    """Whether it is a sheet or a note. Mail programs add `.txt` to code, so look inside those."""
    if not entry.open or not entry.name.lower().endswith(PAPERWORK):
        return False
    with suppress(Unreadable):
        is_text = PurePosixPath(entry.name).suffix.lower() == ".txt"
        return not (is_text and re.search(rb'def \w+\(|"cell_type"', entry.read(MB)))
    return False


def _shape(inside: list[Entry], assignment: Assignment) -> str:
    """One of "download", "class", "student" and "unclear", or "" if nothing points to any."""
    entries = _without_paperwork(inside)
    if 2 * len(uploads_in(entries)) > len(entries):
        return "download"
    strays = [entry for entry in entries if names_no_student(entry, assignment)]
    if not strays and any(entry.name.lower() in RECORDS for entry in inside):
        return "class"
    enough = max(WORKS_PER_STRAY * len(strays), 2)
    others = (entry for entry in entries if entry not in strays and _holds_work(entry, assignment))
    works = len(list(islice(others, enough)))
    if works == enough:
        return "class"
    if not strays:
        return ""
    # Modules often come with drafts. Two copies of the handout may be two students'.
    modules = sum(entry.name.lower().endswith(".py") for entry in strays)
    copies = sum(entry.name.lower().endswith((".ipynb", ".zip")) for entry in strays)
    return "student" if works <= modules and (modules or copies <= 1) else "unclear"


def _holds_work(entry: Entry, assignment: Assignment) -> bool:
    """Whether it is or holds a notebook, or code that defines something that was asked for."""
    names = "|".join(assignment.exercise_of)
    definition = re.compile(rf"^((def|class) +({names})\b|({names}) *=)".encode(), re.MULTILINE)
    with suppress(Unreadable):
        return any(
            name.lower().endswith(".ipynb") or definition.search(content)
            for name, content in unpack(entry).files.items()
            if is_code(name)
        )
    return False


def _without_paperwork(entries: list[Entry]) -> list[Entry]:
    return [entry for entry in entries if not is_paperwork(entry)]


def _listing(entry: Entry, opened: ExitStack) -> list[Entry]:
    if entry.open and entry.is_zip:
        with as_unreadable(entry.name):
            stream = opened.enter_context(entry.open())
        return unzipped(entry.name, stream).children()
    return entry.children()
