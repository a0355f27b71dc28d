"""The one folder in which a kernel may write and, under root, the user that it runs as."""

import contextlib
import itertools
import os
import pwd
import secrets
import shutil
import socket
import subprocess
import tempfile
from collections.abc import Iterator
from pathlib import Path

from grader.protocol.messages import Warm
from grader.submissions.files import Files, write_files

SPARE_USER_IDS = range(60706, 61184)  # no common Linux system hands these out
SHARED_FOLDERS = ("/tmp", "/var/tmp", "/dev/shm", "/run/lock")  # where any user can write


class Scratch:
    """A kernel's home."""

    def __init__(self, parent: Path, files: Files, warm: Warm) -> None:
        self._claim = socket.socket(socket.AF_UNIX)
        self.user = self._claim_user() if warm.has_own_users else None
        self._shared = SHARED_FOLDERS if self.user and not warm.has_landlock else ()
        self.home = Path(tempfile.mkdtemp(dir=parent))
        write_files(files, self.home)
        if self.user is not None:
            for path in (self.home, *self.home.rglob("*")):
                path.chmod(0o770 if path.is_dir() else 0o660)
                os.chown(path, -1, self.user)

    def sizes(self) -> Iterator[int]:
        """The size of each of the kernel's files, and 0 for each folder."""
        strays = self._strays()
        yield from strays.values()
        for top in (self.home, *strays):
            with contextlib.suppress(OSError, RecursionError):  # it is a file, or it has gone
                for _, folders, names, folder in os.fwalk(top):
                    yield from [0] * len(folders)
                    for name in names:
                        with contextlib.suppress(FileNotFoundError):
                            yield os.lstat(name, dir_fd=folder).st_size

    def close(self) -> None:
        """Remove all that the kernel wrote."""
        for path in (self.home, *self._strays()):
            try:
                shutil.rmtree(path)
            except (OSError, RecursionError):  # a file, or folders too deep for Python
                subprocess.run(["rm", "-rf", path], stderr=subprocess.DEVNULL)
        self._claim.close()

    def _strays(self) -> dict[Path, int]:
        """What the kernel's user has put outside its home, where only Landlock could stop it."""
        strays = {}
        for folder in filter(Path.is_dir, map(Path, self._shared)):
            for path in folder.iterdir():
                with contextlib.suppress(FileNotFoundError):
                    if (status := path.lstat()).st_uid == self.user:
                        strays[path] = status.st_size
        return strays

    def _claim_user(self) -> int:
        """A user id that nobody has. A bound socket holds the claim, and lapses with us."""
        known = {user.pw_uid for user in pwd.getpwall()}
        # Not always the first: its threads in other containers would count against this kernel.
        first = secrets.randbelow(len(SPARE_USER_IDS))
        for user in itertools.chain(SPARE_USER_IDS[first:], SPARE_USER_IDS[:first]):
            with contextlib.suppress(OSError):
                if user not in known:
                    self._claim.bind(f"\0grader-user-{user}")
                    return user
        raise RuntimeError("every spare user id is taken")
