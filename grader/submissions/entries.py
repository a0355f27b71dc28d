"""Folders and zips, seen as one kind of tree. Nothing is read until it is asked for."""

import os
import stat
import unicodedata
import zipfile
from collections import defaultdict
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from functools import partial
from pathlib import Path
from typing import IO

from grader.errors import Unreadable

CLUTTER = {"__MACOSX", "__pycache__", "site-packages", "node_modules", "Thumbs.db", "desktop.ini"}
ENVIRONMENT_MARKERS = {"pyvenv.cfg", "conda-meta"}
ENVIRONMENT = {"bin", "etc", "include", "lib", "lib64", "man", "scripts", "share", "ssl"}
LINK = "it is a link or a special file, and only ordinary files are read"
LEAVES_ZIP = "its name leads out of the zip"
ENCRYPTED, UTF8_NAME = 0x1, 0x800  # a zip member's flags

MAX_PATH_PARTS = 100  # bounds the work on a hostile name; far deeper than any folder that is read

Member = tuple[list[str], zipfile.ZipInfo]  # its path, in parts


@dataclass(frozen=True)
class Entry:
    """A file (with `open`), a folder (with `scan`), or something refused (with `fault`)."""

    name: str
    size: int = 0
    open: Callable[[], IO[bytes]] | None = None
    scan: Callable[[], list["Entry"]] | None = None
    fault: str = ""

    @property
    def is_zip(self) -> bool:
        return self.open is not None and self.name.lower().endswith(".zip")

    def children(self) -> list["Entry"]:
        """A folder's entries by name, without what tools and systems leave behind."""
        with as_unreadable(self.name):
            entries = self.scan() if self.scan else []
        # An environment may have been made in the very folder that holds the work.
        if any(entry.name in ENVIRONMENT_MARKERS for entry in entries):
            entries = [entry for entry in entries if entry.name.lower() not in ENVIRONMENT]
            entries = [entry for entry in entries if entry.name not in ENVIRONMENT_MARKERS]
        kept = (
            entry for entry in entries if entry.fault == LEAVES_ZIP or not _is_clutter(entry.name)
        )
        return sorted(kept, key=lambda entry: entry.name)

    def read(self, most: int | None = None) -> bytes:
        """A file's content: never more than its stated size, which a zip can understate."""
        assert self.open
        with as_unreadable(self.name), self.open() as stream:
            return stream.read(min(self.size, most or self.size))


def on_disk(path: Path, follow_link: bool = False) -> Entry:
    """The entry at `path`. Symbolic and hard links are refused: they could reach the solutions."""
    named = path.resolve() if path.name in ("", "..") else path
    name = _tidy(os.fsencode(named.name).decode("utf-8", "replace"))
    status = path.stat(follow_symlinks=follow_link)
    if stat.S_ISDIR(status.st_mode):
        return Entry(name, scan=lambda: [on_disk(child) for child in path.iterdir()])
    if stat.S_ISREG(status.st_mode) and (follow_link or status.st_nlink == 1):
        return Entry(name, status.st_size, open=lambda: path.open("rb"))
    return Entry(name, fault=LINK)


def unzipped(name: str, stream: IO[bytes]) -> Entry:
    """The zip in `stream`, as a folder."""
    with as_unreadable(name):
        archive = zipfile.ZipFile(stream)
    members = [
        (_parts(info), info) for info in archive.infolist() if info.filename[-1:] not in "/\\"
    ]
    return Entry(name[: -len(".zip")], scan=partial(_zip_folder, archive, members, 0))


def _zip_folder(archive: zipfile.ZipFile, members: list[Member], depth: int) -> list[Entry]:
    entries, folders = [], defaultdict(list)
    for parts, info in members:
        name = parts[depth]
        if name == "..":
            entries.append(Entry("/".join(parts[depth:]), fault=LEAVES_ZIP))
        elif depth + 1 < len(parts):
            folders[name].append((parts, info))
        elif stat.S_ISLNK(info.external_attr >> 16):
            entries.append(Entry(name, fault=LINK))
        else:
            entries.append(Entry(name, info.file_size, open=partial(_open_member, archive, info)))
    for name, inside in folders.items():
        entries.append(Entry(name, scan=partial(_zip_folder, archive, inside, depth + 1)))
    return entries


def _open_member(archive: zipfile.ZipFile, info: zipfile.ZipInfo) -> IO[bytes]:
    if info.flag_bits & ENCRYPTED:
        raise ValueError("its zip has a password")
    # zipfile unpacks bzip2 and LZMA without a bound, however little is asked for.
    if info.compress_type not in (zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED):
        raise ValueError("its zip uses an unusual compression method")
    # Many members can share one long stream that unpacks to nothing, at great cost in time.
    if info.compress_size > 2 * info.file_size + 1024:
        raise ValueError("its zip is damaged")
    return archive.open(info)


def _parts(info: zipfile.ZipInfo) -> list[str]:
    name = info.filename
    if not info.flag_bits & UTF8_NAME:
        with suppress(UnicodeError):  # macOS and Canvas write UTF-8 without saying so
            name = name.encode("cp437").decode("utf-8")
    parts = _tidy(name).replace("\\", "/").split("/", MAX_PATH_PARTS)
    return [part for part in parts if part not in ("", ".")] or ["unnamed"]


def _tidy(name: str) -> str:
    return unicodedata.normalize("NFC", name)  # macOS stores accents apart from their letters


def _is_clutter(name: str) -> bool:
    # Moodle's folder starts with the student's name, and people with one name often enter ".".
    is_student = "_assignsubmission_" in name and not name.startswith("._")
    return name in CLUTTER or (name.startswith(".") and not is_student)


@contextmanager
def as_unreadable(name: str) -> Iterator[None]:
    """Turn any failure to read `name` into `Unreadable`."""
    try:
        yield
    except Unreadable:
        raise
    except Exception as error:  # a damaged zip raises any of a dozen types
        cause = error.strerror if isinstance(error, OSError) else str(error)[:200]
        raise Unreadable(f"{name} cannot be opened: {cause or 'it is damaged'}.") from error
