"""Starting the judge of one assignment, which then grades any number of submissions."""

import gc
from collections.abc import Iterator
from contextlib import closing, contextmanager
from typing import TYPE_CHECKING

from grader.course.config import Assignment
from grader.judge.cache import open_cache
from grader.sandbox.launcher import Launcher

if TYPE_CHECKING:
    from grader.judge.grading import Judge


@contextmanager
def open_judge(
    assignment: Assignment, hidden: bool = True, in_depth: bool = True, version: str | None = None
) -> Iterator["Judge"]:
    """A mistake in the course is a `UserError` here, before any grading.

    Without `in_depth`, a failure gets the name of its mistake, but no smaller input or clue.
    With a `version`, which must change whenever the course or the engine does, what does not depend
    on a student is kept for later runs.
    """
    with closing(Launcher(assignment)) as launcher:
        with _few_collections():
            judge = _judge(assignment, launcher, hidden, in_depth, version)
        yield judge


def _judge(
    assignment: Assignment, launcher: Launcher, hidden: bool, in_depth: bool, version: str | None
) -> "Judge":
    # Imported only now, so that the kernels' parent warms up on another core meanwhile.
    from grader.judge.grading import Judge

    if assignment.source:
        from grader.judge.notebooks.grading import NotebookJudge

        return NotebookJudge(assignment, launcher, hidden, in_depth)
    return Judge(assignment, launcher, hidden, in_depth, open_cache(version, launcher.folder))


@contextmanager
def _few_collections() -> Iterator[None]:
    """Imports make little garbage. Looking for it would take a tenth of the start."""
    usual = gc.get_threshold()
    gc.set_threshold(100_000)
    try:
        yield
    finally:
        gc.freeze()
        gc.set_threshold(*usual)
