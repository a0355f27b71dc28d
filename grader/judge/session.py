"""Starting the judge of one assignment, which then grades any number of submissions."""

from collections.abc import Iterator
from contextlib import closing, contextmanager
from typing import TYPE_CHECKING

from grader.course.config import Assignment
from grader.sandbox.launcher import Launcher

if TYPE_CHECKING:
    from grader.judge.grading import Judge


@contextmanager
def open_judge(
    assignment: Assignment, hidden: bool = True, in_depth: bool = True
) -> Iterator["Judge"]:
    """A mistake in the course is a `UserError` here, before any grading.

    Without `in_depth`, a failure gets the name of its mistake, but no smaller input or clue.
    """
    with closing(Launcher(assignment)) as launcher:
        # Imported only now, so that the kernels' parent warms up on another core meanwhile.
        from grader.judge.grading import Judge
        from grader.judge.notebooks.grading import NotebookJudge

        yield (NotebookJudge if assignment.source else Judge)(
            assignment, launcher, hidden, in_depth
        )
