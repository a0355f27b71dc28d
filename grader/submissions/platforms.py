"""Whose file is this? Canvas and Moodle say so in its name; otherwise the name is the id."""

import re
from collections import defaultdict
from dataclasses import dataclass, field, replace
from pathlib import PurePosixPath
from typing import Literal

from pydantic import AwareDatetime, BaseModel

from grader.submissions.entries import Entry

MAX_ID_BYTES = 200  # an id must fit in a folder's name
CANVAS = re.compile(
    r"(?:(?P<late_anon>LATE_)?anon_(?=[A-Za-z0-9]{5}_\d+_)(?P<anon>[A-Za-z0-9]+)"
    r"|(?P<name>[^.]*?)(?P<late>_LATE|_late)?_(?P<user>[1-9][0-9]*))"
    r"_(?:(?P<file>[0-9]+)_(?P<original>.+)|(?:text|link)\.html)",
    re.DOTALL,
)
MOODLE = re.compile(
    r"(?P<name>[^_]*)_(?P<user>[0-9]+)_assignsubmission_(?P<kind>[a-z]+)_?(?P<original>.*)",
    re.DOTALL,
)
# Canvas calls a second upload merge-1.py, and a browser calls a second download merge (1).py.
COPY_NUMBER = re.compile(r"(-\d+| ?\(\d+\))+(?=\.(py|ipynb|zip)$)")


class Receipt(BaseModel):
    """What the platform says about a submission. The student can set none of it."""

    platform: Literal["canvas", "moodle"] | None = None
    name: str = ""
    submitted: AwareDatetime | None = None
    marked_late: bool = False  # Canvas's LATE, which does not say by how much
    canvas_file: str = ""  # Canvas takes feedback only in reply to one of the student's files


@dataclass
class Submission:
    """One student's work, not yet read."""

    student: str
    origin: str  # its name in the download
    entry: Entry
    receipt: Receipt = field(default_factory=Receipt)
    notes: list[str] = field(default_factory=list)
    concerns: list[str] = field(default_factory=list)
    error: str = ""  # why the work could not be collected


def identify(entries: list[Entry]) -> list[Submission]:
    """The students among a class's files and folders."""
    canvas, moodle, plain = defaultdict(list), defaultdict(list), []
    for entry in entries:
        if match := MOODLE.fullmatch(entry.name):
            moodle[match["user"]].append((match, entry))
        elif not entry.scan and (match := CANVAS.fullmatch(entry.name)):
            canvas[match["anon"] or match["user"]].append((match, entry))
        else:
            plain.append(entry)
    # ann_2027_11_hw.py and bob_2027_12_hw.py only look like Canvas's, and are not one student's.
    for user in [user for user, named in canvas.items() if not _is_one_student(named)]:
        plain += [entry for _, entry in canvas.pop(user)]
    return [
        *(_from_canvas(student, named) for student, named in canvas.items()),
        *(_from_moodle(student, named) for student, named in moodle.items()),
        *map(by_name, plain),
    ]


def by_name(entry: Entry) -> Submission:
    """A student whose id is the folder's whole name, or the file's stem."""
    name = entry.name if entry.scan else PurePosixPath(entry.name).stem
    # The id names a folder of results.
    printable = "".join(char if char.isprintable() and char not in "/\\" else "_" for char in name)
    student = printable.encode()[:MAX_ID_BYTES].decode(errors="ignore").strip().lstrip(".")
    return Submission(student or "_", entry.name, entry)


def _is_one_student(named: list[tuple[re.Match[str], Entry]]) -> bool:
    names, files = {match["name"] for match, _ in named}, {match["file"] for match, _ in named}
    return len(names) == 1 and len(files) == len(named)


def _from_canvas(student: str, named: list[tuple[re.Match[str], Entry]]) -> Submission:
    # File ids grow with time, so a later upload takes the place of an earlier one.
    named = sorted(named, key=lambda pair: int(pair[0]["file"] or 0))
    uploads: dict[str, Entry] = {}
    notes = []
    for match, entry in named:
        original = match["original"] or "text entry.html"
        first_name = COPY_NUMBER.sub("", original)
        if first_name in uploads:
            notes.append(f"{first_name} was uploaded again as {original}; the later one counts.")
        # A module needs its own name back, or the student's other files cannot import it.
        uploads[first_name] = replace(
            entry, name=first_name if original.endswith(".py") else original
        )
    last, entry = named[-1]
    receipt = Receipt(
        platform="canvas",
        name=last["name"] or "",
        marked_late=bool(last["late"] or last["late_anon"]),
        canvas_file=last["file"] or "",
    )
    folder = Entry(student, scan=lambda: list(uploads.values()))
    return Submission(student, entry.name, folder, receipt, notes, concerns=list(notes))


def _from_moodle(student: str, named: list[tuple[re.Match[str], Entry]]) -> Submission:
    def scan() -> list[Entry]:
        files = []
        for match, entry in named:
            if match["kind"] == "file":
                whole = entry.scan and not match["original"]
                files += entry.children() if whole else [replace(entry, name=match["original"])]
        return files

    match, entry = named[0]
    receipt = Receipt(platform="moodle", name=match["name"])
    return Submission(student, entry.name, Entry(student, scan=scan), receipt)
