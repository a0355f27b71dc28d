"""Interrupting Python code that takes too long."""

import signal
import time
from collections.abc import Iterator
from contextlib import contextmanager
from functools import cache

_uncounted_seconds = 0.0
_end: float | None = None  # of the innermost limit, in `cpu_seconds`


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
    global _end
    _handle_the_timer()
    outer_end, _end = _end, cpu_seconds() + seconds
    outer_seconds, _ = signal.setitimer(signal.ITIMER_PROF, seconds)
    try:
        yield
    finally:
        _end = outer_end
        signal.setitimer(signal.ITIMER_PROF, outer_seconds)


@cache
def _handle_the_timer() -> None:
    signal.signal(signal.SIGPROF, _time_up)


def _time_up(*_: object) -> None:
    if _end is None:
        return
    if (left := _end - cpu_seconds()) <= 0:
        TimeUp.has_struck = True
        raise TimeUp
    signal.setitimer(signal.ITIMER_PROF, left)  # it counts in ticks, and is early under load
