"""Whose file is this? A platform says so in the file's name."""

import re
from collections import defaultdict
from contextlib import suppress
from dataclasses import dataclass, replace
from datetime import UTC, datetime
from itertools import takewhile

from grader.errors import Unreadable, UserError
from grader.sheets import read_time
from grader.submissions.entries import Entry
from grader.submissions.platforms import PLATFORMS
from grader.submissions.submission import Receipt, Submission, as_id

# Canvas calls a second upload merge-1.py, and after merge-7.py it adds a UUID. A browser calls a
# second download merge (1).py.
COPY_NUMBER = re.compile(
    r"(-[0-9a-f]{8}(-[0-9a-f]{4}){3}-[0-9a-f]{12}|-\d+| ?\(\d+\)){1,9}(?=\.(py|ipynb|zip)$)"
)
MAX_NAME = 1000  # characters; a longer name is no platform's, and could be slow to match


@dataclass
class Upload:
    """A file or folder in a download, and what its name says."""

    platform: str
    entry: Entry
    user: str = ""
    anonymous: str = ""  # in place of `user`
    name: str = ""
    group: str = ""  # the number that ends a Canvas group's name
    late: str = ""
    assignment: str = ""
    kind: str = "file"
    file: str = ""  # Canvas's id for it
    original: str = ""  # the name that the student gave it
    attempt: str = ""
    date: str = ""
    hour: str = ""
    minute: str = ""
    second: str = "00"
    half: str = ""  # AM or PM

    @property
    def time(self) -> str:
        return self.date and f"{self.date} {self.hour}:{self.minute}:{self.second} {self.half}"


def uploads_in(entries: list[Entry], read_as: str | None = None) -> list[Upload]:
    """The entries that are named as a platform names its files: any, or the one in `read_as`."""
    platforms = [name for name in PLATFORMS if read_as in (None, name)]
    uploads = [upload for entry in entries if (upload := _parse(entry, platforms))]
    canvas = [upload for upload in uploads if upload.platform == "canvas" and upload.user]
    # In team_1_24_9001_hw.py the 1 is a group's number, unless this site's user ids are as short.
    if any(len(upload.user) <= 2 and not upload.group for upload in canvas):
        for upload in canvas:
            if upload.group and not upload.late:
                rest = upload.entry.name.removeprefix(f"{upload.name}_")
                upload.group, (upload.user, upload.file, upload.original) = "", rest.split("_", 2)
    # ann_2027_11_hw.py and bob_2027_12_hw.py only look like Canvas's: one id has one name.
    names = defaultdict(set)
    for upload in canvas:
        names[upload.user].add(upload.name + upload.group)
    return [upload for upload in uploads if not (upload.file and len(names[upload.user]) > 1)]


def submissions_from(
    uploads: list[Upload], due: datetime | None
) -> tuple[list[Submission], list[str]]:
    """A submission for each author, and a line on each upload that is no part of one."""
    _split_usernames([upload for upload in uploads if upload.platform == "blackboard"])
    if len(assignments := {upload.assignment for upload in uploads} - {""}) > 1:
        raise UserError(
            f"These files are for several assignments: {', '.join(sorted(assignments))}. "
            "Grade each download by itself."
        )
    by_author = defaultdict(list)
    for upload in uploads:
        by_author[upload.platform, as_id(upload.user or upload.anonymous)].append(upload)
    unused: list[str] = []
    found = [
        _submission(student, theirs, due, unused) for (_, student), theirs in by_author.items()
    ]
    return found, unused


def _parse(entry: Entry, platforms: list[str]) -> Upload | None:
    for platform in platforms if len(entry.name) <= MAX_NAME else ():
        match = PLATFORMS[platform].upload.fullmatch(entry.name)
        if match and not (platform == "canvas" and entry.scan):  # Canvas makes no folders
            parts = {part: text for part, text in match.groupdict().items() if text}
            return Upload(platform, entry, **parts)
    return None


def _split_usernames(uploads: list[Upload]) -> None:
    """Split Blackboard's `HW_1_ann_lee` into the assignment and the username.

    A receipt begins `Name: Ann Lee (ann_lee)`. Without one, the assignment is the part that all
    the names share.
    """
    titles, names = set(), {}
    for upload in uploads:
        with suppress(Unreadable):
            start = b"" if upload.original or not upload.entry.open else upload.entry.read(MAX_NAME)
            line = re.match(r"[^:\n]*: *(.*) \((.+)\)", start.decode(errors="replace"))
            if line and upload.user.endswith(f"_{line[2]}"):
                titles.add(upload.user.removesuffix(f"_{line[2]}"))
                names[upload.user] = line[1]
    wholes = {upload.user for upload in uploads}
    columns = zip(*(whole.split("_")[:-1] for whole in wholes))
    shared = "_".join(words[0] for words in takewhile(lambda words: len(set(words)) == 1, columns))
    if not titles and len(wholes) == 1 and "_" in shared:
        raise UserError(
            f"{uploads[0].entry.name}: it is not clear where the username begins. Give the "
            "attempt's receipt (.txt) with it, or name the file after the username."
        )
    for upload in uploads:
        fitting = [title for title in titles or {shared} if upload.user.startswith(f"{title}_")]
        upload.name = names.get(upload.user, "")
        upload.assignment = max(fitting, key=len, default=upload.user.rpartition("_")[0])
        upload.user = upload.user.removeprefix(f"{upload.assignment}_")


def _submission(
    student: str, uploads: list[Upload], due: datetime | None, unused: list[str]
) -> Submission:
    """The files of the author's last attempt. The others are added to `unused`."""
    times = {upload.time: read_time(upload.time, due.tzinfo if due else UTC) for upload in uploads}
    if len(times) > 1 and None in times.values():
        raise UserError(
            f"{uploads[0].entry.name}: the dates are unclear, so which attempt is the last is not "
            "known. Set your account's language to English and download again."
        )
    # Canvas's file ids grow with time.
    uploads = sorted(uploads, key=lambda upload: (times[upload.time] or 0, int(upload.file or 0)))
    last, notes = uploads[-1], []
    latest = {upload.original for upload in uploads if upload.time == last.time}
    files: dict[str, Entry] = {}
    for upload in uploads:
        name = upload.original or upload.entry.name
        if upload.kind != "file":
            unused.append(f"{upload.entry.name}: only uploaded files are graded")
        elif upload.time != last.time:
            unused.append(f"{upload.entry.name}: a later attempt counts")
            if upload.original and upload.original not in latest:
                notes.append(f"Only the last attempt counts, and it has no {name}.")
        elif upload.platform == "canvas":
            name = upload.original or "text entry.html"
            if (first_name := COPY_NUMBER.sub("", name)) in files:
                notes.append(f"{first_name} was uploaded again as {name}; the later one counts.")
            # A module needs its own name back, or the student's other files cannot import it.
            files[first_name] = replace(
                upload.entry, name=first_name if name.endswith(".py") else name
            )
        elif upload.original or not upload.entry.open:  # Blackboard's receipt is not work
            files[upload.entry.name] = replace(upload.entry, name=upload.original)

    def scan() -> list[Entry]:
        """The files. A folder that has no name of the student's stands for what is in it."""
        inside = ([file] if file.name or file.fault else file.children() for file in files.values())
        return [entry for entries in inside for entry in entries]

    receipt = Receipt(
        platform=last.platform,
        name=last.name + last.group,
        submitted=times[last.time] if due else None,
        marked_late=bool(last.late or (last.anonymous and last.entry.name.startswith("LATE_"))),
        canvas_file=last.file,
        attempt=last.attempt,
    )
    return Submission(student, last.entry.name, Entry(student, scan=scan), receipt, notes, notes[:])
