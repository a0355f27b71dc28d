"""Interrupting Python code that takes too long."""

import signal
import time
from collections.abc import Iterator
from contextlib import contextmanager


class TimeUp(BaseException):
    """Not an `Exception`, so that the student's `except Exception` does not catch it."""


@contextmanager
def cpu_limit(seconds: float) -> Iterator[None]:
    """Raise `TimeUp` once this process has used so much more CPU time. Limits may be nested."""
    end = time.process_time() + seconds

    def time_up(*_: object) -> None:
        if (left := end - time.process_time()) <= 0:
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
