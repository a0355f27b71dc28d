"""Confining a new kernel, before it runs anything of a student's."""

import contextlib
import ctypes
import os
import resource
import stat
import sys
import threading
from pathlib import Path
from typing import Any

import psutil

from grader.kernel import installation
from grader.protocol.messages import KERNEL_THREADS, Warm
from grader.system import libc, syscalls

MB = 2**20
OPEN_FILES = 128
SHARED_THREADS = 256  # room for the user's other programs, where they count against the same limit
MOST_THREADS = 2**22  # on any Linux
KERNELS_GROUP = 60705  # just below the ids that kernels get
CLONE_NEWUSER, CAP_SETUID = 0x10000000, 1 << 7


class Confinement:
    """The strongest confinement that this machine offers, prepared once in the warm parent."""

    def __init__(self, folder: Path, packages: set[Path], limits: dict[str, Any]) -> None:
        self.limits, self._own_memory = limits, psutil.Process().memory_info().vms
        roots = installation.library_roots()
        self.installed = {*roots, *installation.site_folders()}
        self.program = b""
        self.shared_rules = None
        readable = {*installation.without_packages(roots), *installation.kernel_paths(), *packages}
        if sys.platform != "linux":
            self.warm = Warm("Linux", has_own_users=False, has_landlock=False)
            return
        with contextlib.suppress(RuntimeError):
            self.program = syscalls.compile_filter()
        # Other runs' folders are out of reach; each kernel's own rules narrow this one down.
        with contextlib.suppress(OSError, ValueError):
            self.shared_rules = self._rules(readable, folder)
        has_own_users, has_landlock = _can_change_user(), bool(self.shared_rules)
        missing = "" if has_landlock or has_own_users else "Landlock"
        self.warm = Warm(missing if self.program else "libseccomp", has_own_users, has_landlock)
        if has_own_users and not has_landlock:
            installation.mirror_for_other_users(readable, folder / "python")
            _close_proc()

    def enter(self, scratch: Path, user: int | None) -> None:
        """Confine this process. The probe finds out whether that worked."""
        self._set_limits()
        if sys.platform != "linux":
            return
        if self.shared_rules:
            # Two layers, so that the long list is built once: a path must be allowed by both.
            own_rules = self._rules(self.installed, scratch)
            own_rules.apply()
            self.shared_rules.apply()
        # Linux counts threads by user, or by user namespace, and never limits root's.
        room = 2 * self.limits["threads"] + KERNEL_THREADS
        if user is not None:
            self._become(user)
        else:
            try:
                libc.call("unshare", CLONE_NEWUSER)
            except OSError:
                room += SHARED_THREADS
        libc.keep_capabilities(0)
        libc.prctl(libc.PR_SET_DUMPABLE, 1)  # so that the judge can see its open files
        libc.prctl(libc.PR_SET_CHILD_SUBREAPER, 1)  # so that an orphan's CPU time comes back to it
        if self.program:
            with contextlib.suppress(OSError):
                syscalls.load_filter(self.program)
        _limit_threads(room)

    def _become(self, user: int) -> None:
        libc.prctl(libc.PR_SET_KEEPCAPS, 1)
        os.setgroups([KERNELS_GROUP])
        os.setgid(user)
        os.setuid(user)
        if self.shared_rules:  # Landlock guards the files, so Python may stay in root's closed home
            libc.keep_capabilities(CAP_SETUID)
            libc.call("setfsuid", 0)

    def _rules(self, readable: set[Path], writable: Path) -> Any:
        from landlock import FSAccess, Ruleset

        ctypes.set_errno(0)  # the binding takes an old errno for a failure
        rules = Ruleset()
        for path in readable:
            listing = FSAccess.READ_DIR if path.is_dir() else 0
            rules.allow(path, rules=FSAccess.READ_FILE | listing)
        # An import lists the folder in which it looks.
        rules.allow(*filter(Path.is_dir, self.installed), rules=FSAccess.READ_DIR)
        rules.allow(os.devnull, rules=FSAccess.READ_FILE | FSAccess.WRITE_FILE)
        rules.allow(writable)
        return rules

    def _set_limits(self) -> None:
        limits = {
            resource.RLIMIT_AS: self._own_memory + self.limits["memory_mb"] * MB,
            resource.RLIMIT_CPU: int(self.limits["submission_seconds"]) + 1,
            resource.RLIMIT_FSIZE: self.limits["file_mb"] * MB,
            resource.RLIMIT_NOFILE: OPEN_FILES,
            resource.RLIMIT_CORE: 0,
        }
        for kind, value in limits.items():
            with contextlib.suppress(ValueError):  # the limit is lower already, or macOS has none
                resource.setrlimit(kind, (value, value))


def _can_change_user() -> bool:
    """Root can, unless it is in a container with a single user or without the capability."""
    with contextlib.suppress(OSError):
        if os.geteuid() == 0:
            os.setresuid(1, -1, -1)
            os.setresuid(0, -1, -1)
            return True
    return False


def _close_proc() -> None:
    """Older gVisor lets any user read any process's environment and open files. Shut kernels out.

    It has no real mount namespaces. But a group can be given fewer rights than everyone else.
    """
    with contextlib.suppress(OSError):  # then the probe refuses
        if Path("/proc/self/environ").stat().st_mode & stat.S_IROTH:
            os.chown("/proc", -1, KERNELS_GROUP)
            Path("/proc").chmod(0o505)


def _limit_threads(room: int) -> None:
    """Leave room for one to two times so many more threads and processes, and no more.

    Those that count already may be out of sight, in another container. So try until one starts.
    """
    _, ceiling = resource.getrlimit(resource.RLIMIT_NPROC)
    with contextlib.suppress(ValueError):  # the ceiling is lower already
        for limit in range(room, MOST_THREADS, room):
            resource.setrlimit(resource.RLIMIT_NPROC, (limit, ceiling))
            with contextlib.suppress(RuntimeError):
                (trial := threading.Thread()).start()
                trial.join()
                break
        resource.setrlimit(resource.RLIMIT_NPROC, (limit + room, limit + room))
