"""Granting or refusing a kernel's requests for a process, a thread or a file.

No rlimit can do this: RLIMIT_NPROC never binds root, and RLIMIT_FSIZE holds for one file.
Only a call's registers are judged, never memory, which another thread could change.
"""

import contextlib
import errno
import fcntl
import os
import signal
import stat
import struct

from grader.course.config import Limits
from grader.sandbox.clock import Clock
from grader.sandbox.scratch import Scratch
from grader.system import syscalls

_REQUEST = struct.Struct("QIIiIQ6Q")  # struct seccomp_notif
_RESPONSE = struct.Struct("QqiI")  # struct seccomp_notif_resp
_RECEIVE, _SEND, _GO_AHEAD = 0xC0502100, 0xC0182101, 1
_CLONE_THREAD = 0x10000
_PLAIN_FORKS = (signal.SIGCHLD, signal.SIGCHLD | 0x01200000)  # as musl and glibc ask for one
_KERNEL_THREADS = 4  # its own, ZeroMQ's two and the call server's


class Permits:
    """What one kernel has been granted."""

    def __init__(
        self, listener: int, names: dict[int, str], scratch: Scratch, limits: Limits, clock: Clock
    ) -> None:
        self.listener = listener
        self.may_fork = False  # true only while the judge waits for a call server
        self._scratch = scratch
        self._names = names
        self._clock = clock
        self._most_threads = limits.threads + _KERNEL_THREADS
        self._most_files = limits.files + scratch.count_files()

    def answer(self) -> None:
        """Decide the request that is waiting."""
        request = bytearray(_REQUEST.size)
        with contextlib.suppress(OSError):  # the caller may die at any moment
            fcntl.ioctl(self.listener, _RECEIVE, request)
            identity, _, _, number, _, _, *arguments = _REQUEST.unpack(request)
            refusal = self._refusal(self._names[number], arguments)
            response = _RESPONSE.pack(identity, 0, -refusal, 0 if refusal else _GO_AHEAD)
            fcntl.ioctl(self.listener, _SEND, response)

    def _refusal(self, name: str, arguments: list[int]) -> int:
        """The errno to refuse with, or 0."""
        if name == "clone" and arguments[0] & _CLONE_THREAD:
            return errno.EAGAIN if self._clock.count_threads() >= self._most_threads else 0
        if name in syscalls.CLONES:
            granted = self.may_fork and (name == "fork" or arguments[0] in _PLAIN_FORKS)
            self.may_fork = False
            return 0 if granted else errno.EPERM
        if name in syscalls.REMOVALS:
            self._most_files -= 1  # a removed file may live on, open or mapped
            return 0
        if name in syscalls.OPENS:
            flags = arguments[syscalls.OPENS[name]]
            if flags & os.O_TRUNC and not flags & (os.O_WRONLY | os.O_RDWR):
                return errno.EPERM  # older Landlock takes this for a read
        elif ~arguments[syscalls.MKDIRS[name]] & stat.S_IRWXU:
            return errno.EPERM  # a folder that we could not list would hide files from the count
        return errno.EDQUOT if self._scratch.count_files() >= self._most_files else 0
