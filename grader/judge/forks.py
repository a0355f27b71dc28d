"""Jobs in forks, so that nothing of one student stays in the judge for the next."""

import gc
import multiprocessing
import os
import signal
import traceback
from collections.abc import Callable, Iterable, Iterator
from contextlib import suppress
from itertools import islice
from multiprocessing.connection import Connection, wait
from typing import Any, TypeVar

import psutil

from grader.system import libc

Job = TypeVar("Job")
Outcome = TypeVar("Outcome")


def count_cores() -> int:
    """The cores that this process may use."""
    process = psutil.Process()
    return len(process.cpu_affinity()) if hasattr(process, "cpu_affinity") else os.cpu_count() or 1


def in_forks(
    work: Callable[[Job], Outcome],
    jobs: Iterable[Job],
    at_once: int,
    is_as_new: Callable[[], bool] = lambda: False,
) -> Iterator[tuple[Job, Outcome | None]]:
    """Each job with its outcome, as they finish. The outcome is None if its process died.

    After each job, its fork calls `is_as_new`. Only if that is true does it get another.
    """
    running: dict[Any, tuple[Job, int]] = {}
    waiting = iter(jobs)
    gc.freeze()  # or each fork's first garbage collection would copy every page

    def start(jobs: Iterable[Job]) -> None:
        for job in jobs:
            ours, theirs = multiprocessing.Pipe()
            with theirs:
                running[ours] = job, _fork(work, job, is_as_new, theirs)

    try:
        start(islice(waiting, at_once))
        while running:
            line: Any = wait(list(running))[0]
            job, pid = running[line]
            try:
                outcome, is_free = line.recv()
            except (EOFError, OSError):
                outcome, is_free = None, False
            following = list(islice(waiting, 1))  # before the caller spends time on the outcome
            if following and is_free:
                running[line] = following[0], pid
                with suppress(OSError):  # it has died, which the next `recv` shows
                    line.send(following[0])
            else:
                start(following)
                _end(line, running.pop(line)[1])
            yield job, outcome
    finally:
        for line, (_, pid) in running.items():
            _end(line, pid)


def _fork(
    work: Callable[[Job], Outcome], job: Job, is_as_new: Callable[[], bool], line: Connection
) -> int:
    if pid := os.fork():
        return pid
    try:
        libc.prctl(libc.PR_SET_PDEATHSIG, signal.SIGKILL)
        libc.run_as_batch()
        signal.signal(signal.SIGINT, signal.SIG_IGN)  # Ctrl-C is for the parent to deal with
        os.dup2(os.open(os.devnull, os.O_WRONLY), 1)  # tests and mistakes may print
        outcome = work(job)
        while is_as_new():
            line.send((outcome, True))
            outcome = work(line.recv())
        line.send((outcome, False))
    except Exception:
        traceback.print_exc()
    finally:
        os._exit(0)


def _end(line: Connection, pid: int) -> None:
    os.kill(pid, signal.SIGKILL)
    os.waitpid(pid, 0)
    line.close()
