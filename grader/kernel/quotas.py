"""Errors that name the limit, raised at the very file or thread that is one too many.

They are for honest code. What gets around them is stopped by the judge (sandbox/usage.py).
"""

import contextlib
import errno
import multiprocessing
import os
import sys
import threading
from collections.abc import Callable
from typing import Any


def limit_files(home: str, limit: int) -> None:
    """Allow so many files and folders, besides those that are there now."""

    def count() -> int:
        return sum(len(folders) + len(names) for _, folders, names in os.walk(home))

    def check(event: str, arguments: tuple[Any, ...]) -> None:
        may_create = event == "os.mkdir" or (event == "open" and arguments[2] & os.O_CREAT)
        if may_create and not os.path.exists(arguments[0]) and count() >= most:  # noqa: PTH110
            raise OSError(errno.EDQUOT, f"over the limit of {limit} files")

    most = count() + limit
    sys.addaudithook(check)


def limit_threads(limit: int) -> None:
    """Allow so many threads and processes at once, besides the main thread."""

    def checked(start: Callable[..., Any]) -> Callable[..., Any]:
        def checked_start(*thread: threading.Thread) -> Any:
            if threading.active_count() + len(multiprocessing.active_children()) <= limit:
                with contextlib.suppress(BlockingIOError):  # from RLIMIT_NPROC
                    return start(*thread)
            raise RuntimeError(f"over the limit of {limit} threads and processes")

        return checked_start

    os.fork = checked(os.fork)
    threading.Thread.start = checked(threading.Thread.start)  # type: ignore[method-assign]
