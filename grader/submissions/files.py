"""One student's files, in memory. Every folder or zip is read here, within limits."""

import io
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path, PurePosixPath
from typing import NamedTuple

from grader.errors import Unreadable
from grader.submissions.entries import Entry, on_disk, unzipped

Files = dict[str, bytes]  # relative POSIX path -> content; no two paths differ only in case

MB = 2**20
MAX_ENTRIES = 2_000  # files and folders, not counting clutter
MAX_BYTES = 64 * MB  # all files together, unpacked
MAX_DATA_BYTES = 16 * MB  # a larger file that is not code is left out
MAX_ZIP_BYTES = 256 * MB  # the student's zips together, still packed
MAX_ZIP_MEMBERS = 100_000  # their listings, clutter included
MAX_NOTES = 5  # about files that were left out
MAX_ZIP_DEPTH = 3
MAX_FOLDER_DEPTH = 16
MAX_NAME_BYTES, MAX_PATH_BYTES = 240, 700  # what any disk can hold, with room for a prefix


class Unpacked(NamedTuple):
    """A submission's files, and a sentence on each thing that was left out."""

    files: Files
    left_out: list[str]


@dataclass
class _Allowance:
    """What is left for one student, across all their folders and zips."""

    entries: int = MAX_ENTRIES
    zip_bytes: int = MAX_ZIP_BYTES
    zip_members: int = MAX_ZIP_MEMBERS


def read_files(path: Path) -> Files:
    """One student's file, folder or zip. Raises `Unreadable`."""
    return unpack(on_disk(path, follow_link=True)).files


def write_files(files: Files, folder: Path) -> None:
    """Put each file at its path under `folder`."""
    for name, content in files.items():
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_bytes(content)


def unpack(submission: Entry) -> Unpacked:
    """Read a file, folder or zip within the limits. Raises `Unreadable`."""
    top = submission.children() if submission.scan else [submission]
    found = list(_walk(top, PurePosixPath(), 0, _Allowance()))
    files, left_out, room = {}, [], MAX_BYTES
    # Code first, then small before large: a video must not crowd out the notebook.
    for path, entry in sorted(found, key=lambda pair: (not is_code(pair[0]), pair[1].size)):
        if entry.fault:
            left_out.append(f"Left out {path}: {entry.fault}.")
        elif entry.size <= (room if is_code(path) else min(room, MAX_DATA_BYTES)):
            files[str(path)] = entry.read()
            room -= entry.size
        elif is_code(path):
            raise Unreadable(
                f"With {path} the submission is over the limit of {MAX_BYTES // MB} MB. "
                "Clear the notebook's outputs and submit it again."
            )
        else:
            left_out.append(f"Left out {path}: it is too large ({entry.size // MB} MB).")
    if len(left_out) > MAX_NOTES:
        left_out[MAX_NOTES - 1 :] = [f"Left out {len(left_out) - MAX_NOTES + 1} more files."]
    if not files:
        raise Unreadable(" ".join(["The submission has no file to read.", *left_out]))
    return Unpacked(dict(sorted(files.items())), left_out)


def _walk(
    entries: list[Entry], folder: PurePosixPath, zips: int, left: _Allowance
) -> Iterator[tuple[PurePosixPath, Entry]]:
    """Every file and every fault at or below `entries`, each under a path of its own."""
    left.entries -= len(entries)
    if left.entries < 0:
        raise Unreadable(
            f"The submission has more than {MAX_ENTRIES:,} files. Submit only your own work."
        )
    taken: set[str] = set()
    for entry in entries:
        depth = zips + entry.is_zip
        entry = _open_zip(entry, zips, left) if entry.is_zip else entry
        path = folder / _unused(entry.name, taken)
        if entry.fault:
            yield folder / entry.name[:MAX_NAME_BYTES], entry  # named in a note, never written
        elif len(path.parts) > MAX_FOLDER_DEPTH or len(str(path).encode()) > MAX_PATH_BYTES:
            yield path, Entry(entry.name, fault="it lies too deep in folders")
        elif entry.scan:
            # A zip that is alone in its folder takes the folder's place.
            inside = folder if depth > zips and len(entries) == 1 else path
            yield from _walk(entry.children(), inside, depth, left)
        else:
            yield path, entry


def _open_zip(entry: Entry, zips: int, left: _Allowance) -> Entry:
    """The zip as a folder, or as a fault: a bad zip beside a notebook does not spoil it."""
    if zips == MAX_ZIP_DEPTH:
        return Entry(entry.name, fault=f"zips are opened only {MAX_ZIP_DEPTH} deep")
    if entry.size > left.zip_bytes:
        return Entry(entry.name, fault=f"zips are opened only up to {MAX_ZIP_BYTES // MB} MB")
    left.zip_bytes -= entry.size
    try:
        content = entry.read()
        # Count members by their signature: zipfile would first build the whole listing in memory.
        left.zip_members -= content.count(b"PK\x01\x02")
        if left.zip_members < 0:
            return Entry(entry.name, fault=f"it lists more than {MAX_ZIP_MEMBERS:,} files")
        return unzipped(entry.name, io.BytesIO(content))
    except Unreadable:
        return Entry(entry.name, fault="it is damaged, or not a zip")


def _unused(name: str, taken: set[str]) -> str:
    """`name`, changed if need be so that a disk which ignores case keeps it beside `taken`."""
    plain = name.encode()[-MAX_NAME_BYTES:].decode(errors="ignore")
    plain = plain.lstrip(".") or "unnamed"
    unused, copy = plain, len(taken)
    while unused.casefold() in taken:
        unused, copy = f"{copy}_{plain}", copy + 1
    taken.add(unused.casefold())
    return unused


def is_code(path: str | PurePosixPath) -> bool:
    return str(path).lower().endswith((".ipynb", ".py"))
