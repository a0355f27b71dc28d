"""The few Linux calls that Python's own modules lack."""

import ctypes
import os
import struct
import sys
from collections.abc import Iterator
from contextlib import contextmanager, suppress

PR_SET_PDEATHSIG, PR_GET_PDEATHSIG = 1, 2
PR_SET_DUMPABLE = 4
PR_SET_KEEPCAPS = 8
PR_SET_SECCOMP = 22
PR_SET_CHILD_SUBREAPER = 36
PR_SET_NO_NEW_PRIVS = 38

_libc = ctypes.CDLL(None, use_errno=True)


def call(function: str, *arguments: int | bytes) -> int:
    """Call into the C library; a failure is an `OSError`."""
    words = [ctypes.c_long(word) if isinstance(word, int) else word for word in arguments]
    result: int = getattr(_libc, function)(*words)
    if result < 0:
        number = ctypes.get_errno()
        raise OSError(number, f"{function}: {os.strerror(number)}")
    return result


def prctl(option: int, value: int) -> None:
    """Set a property of this process, if the system has it: macOS has none, and gVisor few."""
    if sys.platform == "linux":
        with suppress(OSError):
            call("prctl", option, value, 0, 0, 0)


def run_as_batch() -> None:
    """When woken, let the sender of the message run on until it waits. That saves a switch."""
    if sys.platform == "linux":
        with suppress(OSError):
            if os.sched_getscheduler(0) == os.SCHED_OTHER:  # or else the user has chosen
                os.sched_setscheduler(0, os.SCHED_BATCH, os.sched_param(0))


def keep_capabilities(mask: int) -> None:
    """Give up all others, for good."""
    version_3 = struct.pack("Ii", 0x20080522, 0)
    call("capset", version_3, struct.pack("II16x", mask, mask))


@contextmanager
def reading_as(user: int) -> Iterator[None]:
    """Let this thread of root's read /proc as `user`. In a container, root itself may not."""
    death_signal = ctypes.c_int()
    prctl(PR_GET_PDEATHSIG, ctypes.addressof(death_signal))
    own_group, own_user = _libc.setfsgid(user), _libc.setfsuid(user)
    try:
        yield
    finally:
        _libc.setfsuid(own_user), _libc.setfsgid(own_group)
        prctl(PR_SET_PDEATHSIG, death_signal.value)  # a change of user clears it
