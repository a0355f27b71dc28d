"""Pools of workers that run each task at once, on the caller's thread.

Real pools would not do. Their threads are lost when the call server is forked, they end their
workers with signals, and starting those in each call takes longer than an exercise may.
"""

import _multiprocessing
import concurrent.futures
import copy
import ctypes
import mmap
import multiprocessing.pool
import sys
from collections.abc import Callable
from typing import Any

from grader.system import libc

_semaphores: list[mmap.mmap] = []  # their memory, which must stay mapped


class ThreadPool(multiprocessing.pool.Pool):
    """The library splits up the work and collects the results; this object is its task queue."""

    def __init__(
        self, processes: Any = None, initializer: Any = None, initargs: Any = (), *_: Any, **__: Any
    ) -> None:
        self._processes, self._state, self._taskqueue = processes or 1, "RUN", self
        self._pool = [None] * self._processes
        self._cache: dict[int, Any] = {}
        if initializer:
            initializer(*initargs)

    def put(self, work: Any) -> None:
        (tasks, set_length), index = work, -1
        for job, index, function, arguments, keywords in tasks:
            try:
                outcome = True, self.run(function, arguments, keywords)
            except Exception as error:
                outcome = False, error
            self._cache[job]._set(index, outcome)
        if set_length:
            set_length(index + 1)

    def run(self, function: Callable[..., Any], arguments: Any, keywords: Any) -> Any:
        return function(*arguments, **keywords)

    close = terminate = join = __del__ = lambda self: None


class Pool(ThreadPool):
    """A task gets copies of its arguments, as it would in another process."""

    def run(self, function: Callable[..., Any], arguments: Any, keywords: Any) -> Any:
        return super().run(*copy.deepcopy((function, arguments, keywords)))


class ProcessPoolExecutor(concurrent.futures.Executor):
    def __init__(
        self,
        max_workers: Any = None,
        mp_context: Any = None,
        initializer: Any = None,
        initargs: Any = (),
        **_: Any,
    ) -> None:
        self._pool = Pool(max_workers, initializer, initargs)

    def submit(self, function: Any, /, *arguments: Any, **keywords: Any) -> Any:
        return _submit(self._pool, function, arguments, keywords)


class ThreadPoolExecutor(concurrent.futures.ThreadPoolExecutor):
    """It has real threads, unless it has lost them in the fork of a call server."""

    def submit(self, function: Any, /, *arguments: Any, **keywords: Any) -> Any:
        if all(thread.is_alive() for thread in list(self._threads)):
            return super().submit(function, *arguments, **keywords)
        return _submit(ThreadPool(), function, arguments, keywords)


def _submit(pool: ThreadPool, function: Any, arguments: Any, keywords: Any) -> Any:
    future: concurrent.futures.Future[Any] = concurrent.futures.Future()
    pool.apply_async(function, arguments, keywords, future.set_result, future.set_exception)
    return future


class _SemLock(_multiprocessing.SemLock):  # type: ignore[misc]
    """For the queues and locks of a `Process`. The usual one is a file in the shared /dev/shm."""

    def __new__(cls, kind: int, value: int, most: int, *_: object) -> Any:
        _semaphores.append(memory := mmap.mmap(-1, mmap.PAGESIZE))
        address = ctypes.addressof(ctypes.c_char.from_buffer(memory))
        libc.call("sem_init", address, True, value)
        return cls._rebuild(address, kind, most, None)


def install() -> None:
    """Put these in the place of the standard library's."""
    vars(multiprocessing.pool).update(Pool=Pool, ThreadPool=ThreadPool)
    vars(concurrent.futures).update(
        ProcessPoolExecutor=ProcessPoolExecutor, ThreadPoolExecutor=ThreadPoolExecutor
    )
    # The other ways to start a process run a new Python, which a kernel may not.
    fork = multiprocessing.get_context("fork")
    vars(multiprocessing).update(Process=fork.Process, get_context=lambda method=None: fork)
    if sys.platform == "linux":
        vars(_multiprocessing).update(SemLock=_SemLock)
