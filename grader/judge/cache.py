"""What depends only on the course, kept on disk for the judge's other forks and for later runs."""

import contextlib
import hashlib
import os
import pickle
import sys
import tempfile
from collections.abc import Callable
from functools import cached_property
from pathlib import Path
from typing import TypeVar

from platformdirs import user_cache_path

Value = TypeVar("Value")

MOST_ENTRIES = 200  # an assignment has about two for each exercise


class Cache:
    """A folder of pickles that only this user can open. It holds hidden inputs and answers."""

    def __init__(self, folder: Path, version: str = "") -> None:
        self.folder, self._version = folder, version

    def remember(self, name: object, work_out: Callable[[], Value]) -> Value:
        """What `work_out` returned for this `name` before, or else returns now."""
        path = self.folder / hashlib.sha256(repr((self._key, name)).encode()).hexdigest()
        with contextlib.suppress(Exception):  # it is missing or damaged
            value: Value = pickle.loads(path.read_bytes())
            return value
        value = work_out()
        with contextlib.suppress(OSError):  # a full disk costs only time
            draft = path.with_suffix(f".{os.getpid()}")
            draft.write_bytes(pickle.dumps(value))
            draft.replace(path)
            for old in sorted(self.folder.iterdir(), key=os.path.getmtime)[:-MOST_ENTRIES]:
                old.unlink()
        return value

    @cached_property
    def _key(self) -> str:
        """The version, and all else that the tests run on. First used once they are imported."""
        packages = sorted(info.name for top in sys.path for info in Path(top).glob("*.*-info"))
        files = {
            str(vars(module).get("__file__"))
            for name, module in list(sys.modules.items())
            if hasattr(module, "__dict__") and not name.startswith("grader.")
        }
        # Such as a helper of the tests that lies outside the assignment's folders.
        own = sorted(file for file in files if not file.startswith((sys.prefix, sys.base_prefix)))
        changed = [(file, Path(file).stat().st_mtime_ns) for file in own if Path(file).is_file()]
        return repr((self._version, sys.version, hash("the hash seed"), packages, changed))


def open_cache(version: str | None, temporary: Path) -> Cache:
    """The user's cache. With no `version`, or no private place for it, one under `temporary`."""
    folder = user_cache_path("bpe-grader") / "courses"
    if version:
        with contextlib.suppress(OSError):
            folder.mkdir(mode=0o700, parents=True, exist_ok=True)
            status = folder.lstat()
            if status.st_uid == os.geteuid() and not status.st_mode & 0o077:
                return Cache(folder, version)
    return Cache(Path(tempfile.mkdtemp(dir=temporary)))
