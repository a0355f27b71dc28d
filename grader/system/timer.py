"""Interrupting Python code that takes too long."""

import signal
import time
from collections.abc import Iterator
from contextlib import contextmanager


class TimeUp(BaseException):
    """Not an `Exception`, so that it passes the student's `except Exception`."""


@contextmanager
def cpu_limit(seconds: float) -> Iterator[None]:
    """Raise `TimeUp` once this process has used so much more CPU time."""

    end = time.process_time() + seconds

    def time_up(*_: object) -> None:
        if (left := end - time.process_time()) <= 0:
            raise TimeUp
        signal.setitimer(signal.ITIMER_PROF, left)  # it counts in ticks, and is early under load

    signal.signal(signal.SIGPROF, time_up)
    signal.setitimer(signal.ITIMER_PROF, seconds)
    try:
        yield
    finally:
        signal.setitimer(signal.ITIMER_PROF, 0)
