"""Limits that suit a notebook, from what the instructor's own solution uses."""

import contextlib
import math
import re
from pathlib import Path

import psutil

from grader.course.config import Assignment, Limits
from grader.sandbox.process import KernelProcess
from grader.submissions.files import MB

TIME_FACTOR, SPACE_FACTOR = 10, 4  # what a student may use, in multiples of the solution's
LEAST_SECONDS = 30  # nbgrader's limit for a cell
STALLS = (
    20  # statements and tests that may reach their limit, before the submission reaches its own
)
REPLY_MB = 16


def with_limits(assignment: Assignment, seconds: float, **space: float) -> Assignment:
    """`seconds` is for each statement and each test. What `course.toml` sets stays as it is."""
    derived = {key: max(int(value), getattr(Limits(), key)) for key, value in space.items()}
    derived |= dict.fromkeys(["top_level_seconds", "exercise_seconds"], int(seconds))
    derived |= {"submission_seconds": int(seconds) * STALLS, "reply_mb": REPLY_MB}
    limits = Limits(**derived | assignment.limits.model_dump(exclude_unset=True))
    return assignment.model_copy(update={"limits": limits})


def generous(assignment: Assignment, seconds: float) -> Assignment:
    """For the solution itself, and where there is none to measure."""
    return with_limits(assignment, seconds, memory_mb=8192, file_mb=1024, files=4096)


class Needs:
    """The most that any of the solution's notebooks has used."""

    def __init__(self) -> None:
        self._most = dict.fromkeys(["seconds", "memory_mb", "file_mb", "files"], 0.0)

    def measure(self, given: set[str], kernel: KernelProcess) -> None:
        home = kernel.scratch.home
        made = [path for path in home.rglob("*") if path.relative_to(home).as_posix() not in given]
        used = {"seconds": kernel.clock.read(), "files": len(made)}
        used["file_mb"] = max((path.lstat().st_size for path in made), default=0) / MB
        with contextlib.suppress(OSError):  # only Linux has this, and only Linux limits memory
            status = Path(f"/proc/{kernel.process.pid}/status").read_text()
            peak = int(re.findall(r"VmPeak:\s*(\d+)", status)[0]) * 1024
            used["memory_mb"] = (
                peak - psutil.Process(kernel.process.ppid()).memory_info().vms
            ) / MB
        self._most = {key: max(most, used.get(key, 0)) for key, most in self._most.items()}

    def apply(self, assignment: Assignment) -> Assignment:
        """Each is rounded up to a doubling, so that noise in the measurement seldom moves it."""
        most = dict(self._most)
        seconds = LEAST_SECONDS * _doubling(most.pop("seconds") * TIME_FACTOR / LEAST_SECONDS)
        space = {key: _doubling(value * SPACE_FACTOR) for key, value in most.items()}
        return with_limits(assignment, seconds, **space)


def _doubling(value: float) -> float:
    return 2.0 ** math.ceil(math.log2(max(value, 1)))
