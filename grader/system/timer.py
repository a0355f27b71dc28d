"""Interrupting Python code that takes too long."""

import signal
import time
from collections.abc import Iterator
from contextlib import contextmanager

_uncounted_seconds = 0.0


class TimeUp(BaseException):
    """Not an `Exception`, so that the student's `except Exception` does not catch it."""

    has_struck = False  # in this process, where it may have cut anything short


def cpu_seconds() -> float:
    """The CPU time that this process has used, apart from `uncounted` work."""
    return time.process_time() - _uncounted_seconds


@contextmanager
def uncounted() -> Iterator[None]:
    """For work whose amount depends on the machine's load, and so must not count toward a limit."""
    global _uncounted_seconds
    (left, _), started = signal.setitimer(signal.ITIMER_PROF, 0), time.process_time()
    try:
        yield
    finally:
        _uncounted_seconds += time.process_time() - started
        signal.setitimer(signal.ITIMER_PROF, left)


@contextmanager
def cpu_limit(seconds: float) -> Iterator[None]:
    """Raise `TimeUp` once this process has used so much more CPU time. Limits may be nested."""
    end = cpu_seconds() + seconds

    def time_up(*_: object) -> None:
        if (left := end - cpu_seconds()) <= 0:
            TimeUp.has_struck = True
            raise TimeUp
        signal.setitimer(signal.ITIMER_PROF, left)  # it counts in ticks, and is early under load

    outer_handler = signal.signal(signal.SIGPROF, time_up)
    outer_seconds, _ = signal.setitimer(signal.ITIMER_PROF, seconds)
    try:
        yield
    finally:
        signal.setitimer(signal.ITIMER_PROF, outer_seconds)
        if outer_seconds:
            signal.signal(signal.SIGPROF, outer_handler)
