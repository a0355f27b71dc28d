"""The time that a kernel is charged for, read from outside it.

That is CPU time plus time spent asleep. Waiting for a core is free, so load changes no grade.
"""

import contextlib
import sys
import time

import psutil


class Clock:
    """Adds up the time of a kernel's processes."""

    def __init__(self) -> None:
        self._cpu_seconds = self._other_seconds = 0.0
        self._readings: dict[psutil.Process, float] = {}

    def watch(self, process: psutil.Process) -> None:
        """Read this process's time exactly, and not only in `catch_up`."""
        self._readings[process] = 0

    def forget(self, process: psutil.Process) -> None:
        self.read()
        del self._readings[process]

    def charge(self, seconds: float) -> None:
        """Add time that was spent asleep, or on the kernel's behalf."""
        self._other_seconds += seconds

    def read(self) -> float:
        for process, last in self._readings.items():
            try:
                self._readings[process] = now = _cpu_time(process)
            except (OSError, psutil.Error):  # it has ended
                continue
            self._cpu_seconds += now - last
        return self._cpu_seconds + self._other_seconds

    def catch_up(self, processes: list[psutil.Process]) -> None:
        """Count every process, and those that have ended, whose time has gone to their parents.

        Parents must come first, or a child that ends meanwhile would count twice.
        """
        total = 0.0
        for process in processes:
            with contextlib.suppress(psutil.Error), process.oneshot():
                if process.status() != psutil.STATUS_DEAD:
                    total += sum(process.cpu_times()[:4])
        self.read()
        self._cpu_seconds = max(self._cpu_seconds, total)

    @property
    def watched(self) -> list[psutil.Process]:
        return list(self._readings)


def _cpu_time(process: psutil.Process) -> float:
    if sys.platform == "linux":
        return time.clock_gettime(~process.pid << 3 | 2)  # clock_getcpuclockid(3); 50 times faster
    return sum(process.cpu_times()[:2])
