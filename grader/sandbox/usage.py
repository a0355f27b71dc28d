"""What a kernel's processes use together. An rlimit holds for one process, or for one file."""

import contextlib
import itertools

import psutil

from grader.course.config import Limits
from grader.protocol.messages import KERNEL_THREADS
from grader.sandbox import group
from grader.sandbox.scratch import Scratch
from grader.submissions.files import MB
from grader.system import libc

# Honest code gets an error at the limit itself (kernel/quotas.py), so its grade never depends on
# the moment at which the judge looks. The kernel and its call server each get `memory_mb`.
MARGIN = 2


class Usage:
    """Compares a kernel with what it was before the student's code ran."""

    def __init__(self, kernel: psutil.Process, scratch: Scratch, limits: Limits) -> None:
        self._scratch, self._limits = scratch, limits
        self._own_memory = kernel.memory_info().vms
        self._given = list(scratch.sizes())

    def excess(self, processes: list[psutil.Process]) -> str:
        """The limit that these processes are over, such as "64 files", or ""."""
        limits, user = self._limits, self._scratch.user
        threads = [live for process in processes if (live := list(group.live_threads(process)))]
        if sum(map(len, threads)) > MARGIN * limits.threads + KERNEL_THREADS:
            return f"{limits.threads} threads and processes"
        memory, removed = 0, set()
        with libc.reading_as(user) if user else contextlib.nullcontext():
            for first, *_ in threads:
                removed |= group.removed_files(first)
                with contextlib.suppress(psutil.Error):
                    memory += max(0, first.memory_info().vms - self._own_memory)
        most_files = len(self._given) + MARGIN * limits.files
        most_bytes = sum(self._given) + MARGIN * limits.files * limits.file_mb * MB
        sizes = [limits.file_mb * MB] * len(removed)
        sizes += itertools.islice(self._scratch.sizes(), most_files + 1)
        if len(sizes) > most_files or sum(sizes) > most_bytes:
            return f"{limits.files} files of {limits.file_mb} MB"
        return f"{limits.memory_mb} MB of memory" if memory > MARGIN * limits.memory_mb * MB else ""
