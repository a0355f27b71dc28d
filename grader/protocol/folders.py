"""A test's `tmp_path`, of which the student's code has a copy of its own.

One shared folder would let that code plant a link to a solution, for the test to read or overwrite.
"""

import shutil
from collections.abc import Callable
from pathlib import Path, PurePosixPath
from typing import Any

Listing = dict[str, bytes | None]  # each file's content by its relative path; None for a folder

MOST_ENTRIES, MOST_LEVELS = 1000, 20


def read_folder(folder: Path) -> Listing:
    paths = (path for path in sorted(folder.rglob("*")) if path.is_dir() or path.is_file())
    return {
        path.relative_to(folder).as_posix(): None if path.is_dir() else path.read_bytes()
        for path in paths
    }


def write_folder(folder: Path, listing: Listing) -> None:
    """Make a folder hold just what is listed, whoever made the list. Writes only what differs."""
    paths = list(map(PurePosixPath, listing))
    if len(paths) > MOST_ENTRIES or any(len(path.parts) > MOST_LEVELS for path in paths):
        raise OSError(f"tmp_path may hold {MOST_ENTRIES} files, {MOST_LEVELS} folders deep")
    if any(path.is_absolute() or ".." in path.parts for path in paths):
        raise OSError("a file lies outside tmp_path")
    before = read_folder(folder)
    for name, content in reversed(before.items()):
        if name not in listing or (content is None) != (listing[name] is None):
            (shutil.rmtree if content is None else Path.unlink)(folder / name)
    for name, content in sorted(listing.items()):
        if content is None:
            (folder / name).mkdir(exist_ok=True)
        elif content != before.get(name):
            (folder / name).write_bytes(content)


def map_leaves(change: Callable[[Any], Any], value: Any) -> Any:
    """Apply `change` to all that is in lists, tuples and dicts, at any depth."""
    if isinstance(value, list | tuple):
        items = [item if type(item) is int else map_leaves(change, item) for item in value]
        return items if isinstance(value, list) else tuple(items)
    if isinstance(value, dict):
        return dict(map_leaves(change, list(value.items())))
    return change(value)
