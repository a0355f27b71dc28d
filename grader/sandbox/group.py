"""A kernel's process group, seen from outside. seccomp lets no process leave it."""

import contextlib
import os
import sys
import time
from collections.abc import Iterator
from pathlib import Path

import psutil

_MOST_PIDS = 2**22
# Running, or held up by the machine or its owner: a kernel has no way to stop itself.
_AWAKE = (psutil.STATUS_RUNNING, psutil.STATUS_DISK_SLEEP, psutil.STATUS_STOPPED)


def members(group: int) -> list[psutil.Process]:
    """The processes of a group, oldest first."""
    found = []
    for pid in psutil.pids():
        try:
            if os.getpgid(pid) == group:
                found.append(psutil.Process(pid))
        except (OSError, psutil.Error):  # it has ended
            pass
    return sorted(found, key=lambda process: (process.pid - group) % _MOST_PIDS)


def live_threads(process: psutil.Process) -> Iterator[psutil.Process]:
    """Each can speak for the process, whose first thread may have ended before the others."""
    with contextlib.suppress(psutil.Error):
        for thread in process.threads() if sys.platform == "linux" else [(process.pid,)]:
            with contextlib.suppress(psutil.Error):
                if (task := psutil.Process(thread[0])).status() != psutil.STATUS_ZOMBIE:
                    yield task


def is_awake(process: psutil.Process) -> bool:
    with contextlib.suppress(psutil.Error):
        return process.status() in _AWAKE
    return False


def is_asleep(group: int) -> bool:
    """Whether every thread of every process waits of its own accord."""
    return not any(is_awake(task) for process in members(group) for task in live_threads(process))


def kill_followers(group: int) -> None:
    """End every process but the first, and wait until they have let go of their memory."""
    followers = [process for process in members(group) if process.pid != group]
    for process in followers:
        with contextlib.suppress(psutil.Error):
            process.kill()
    while any(map(is_awake, followers)):
        time.sleep(0.001)


def removed_files(thread: psutil.Process) -> set[int]:
    """The inodes of files that have no name any more, but live on because they are in use."""
    inodes = set()
    with contextlib.suppress(OSError):
        for mapping in Path(f"/proc/{thread.pid}/maps").read_bytes().split(b"\n"):
            if mapping.endswith(b"(deleted)"):
                *_, inode, path = mapping.split(maxsplit=5)
                if path != b"/dev/zero (deleted)":  # shared memory, which is charged as memory
                    inodes.add(int(inode))
        for descriptor in Path(f"/proc/{thread.pid}/fd").iterdir():
            with contextlib.suppress(OSError):
                if not (status := descriptor.stat()).st_nlink:
                    inodes.add(status.st_ino)
    return inodes
