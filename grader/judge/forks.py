"""A process for each job, so that nothing of one student stays in the judge for the next."""

import gc
import multiprocessing
import os
import signal
import traceback
from collections.abc import Callable, Iterable, Iterator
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
    work: Callable[[Job], Outcome], jobs: Iterable[Job], at_once: int
) -> Iterator[tuple[Job, Outcome | None]]:
    """Each job with its outcome, as they finish. The outcome is None if its process died."""
    running: dict[Any, tuple[Job, int]] = {}
    waiting = iter(jobs)
    gc.freeze()  # or each fork's first garbage collection would copy every page

    def start_next() -> None:
        for job in waiting:
            reader, writer = multiprocessing.Pipe(duplex=False)
            with writer:
                running[reader] = job, _fork(work, job, writer)
            return

    try:
        for _ in range(at_once):
            start_next()
        while running:
            reader: Any = wait(list(running))[0]
            with reader:
                try:
                    outcome = reader.recv()
                except (EOFError, OSError):
                    outcome = None
            job, pid = running.pop(reader)
            start_next()  # before the caller spends time on the outcome
            os.waitpid(pid, 0)
            yield job, outcome
    finally:
        for _, pid in running.values():
            os.kill(pid, signal.SIGKILL)
            os.waitpid(pid, 0)


def _fork(work: Callable[[Job], Outcome], job: Job, writer: Connection) -> int:
    if pid := os.fork():
        return pid
    try:
        libc.prctl(libc.PR_SET_PDEATHSIG, signal.SIGKILL)
        signal.signal(signal.SIGINT, signal.SIG_IGN)  # Ctrl-C is for the parent to deal with
        os.dup2(os.open(os.devnull, os.O_WRONLY), 1)  # tests and mistakes may print
        writer.send(work(job))
    except Exception:
        traceback.print_exc()
    finally:
        os._exit(0)
