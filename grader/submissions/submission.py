"""One student's work, before it is read, and what is known of where it came from."""

from dataclasses import dataclass, field
from pathlib import PurePosixPath

from pydantic import AwareDatetime, BaseModel

from grader.submissions.entries import Entry

MAX_ID_BYTES = 200  # an id must fit in a folder's name


class Receipt(BaseModel):
    """What the platform says about a submission. The student can set none of it."""

    platform: str | None = None  # a key of PLATFORMS
    name: str = ""
    submitted: AwareDatetime | None = None
    marked_late: bool = False  # Canvas's LATE, which does not say by how much
    canvas_file: str = ""  # Canvas takes feedback only in reply to one of the student's files
    attempt: str = ""  # and Brightspace only in reply to an attempt
    replaced: bool = False  # other work has taken the place of what the platform received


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


def by_name(entry: Entry) -> Submission:
    """A student whose id is the folder's whole name, or the file's stem."""
    name = entry.name if entry.scan else PurePosixPath(entry.name).stem
    return Submission(as_id(name), entry.name, entry)


def as_id(name: str) -> str:
    """`name`, made fit to name a folder of results: `"../a"` gives `"_a"`."""
    printable = "".join(char if char.isprintable() and char not in "/\\" else "_" for char in name)
    return printable.encode()[:MAX_ID_BYTES].decode(errors="ignore").strip().lstrip(".") or "_"
