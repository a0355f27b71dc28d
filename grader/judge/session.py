"""The judge of one assignment: set up once, it grades any number of submissions."""

import contextlib
from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import Self

from grader.course.config import Assignment
from grader.result import Result, Status
from grader.sandbox.launcher import Launcher
from grader.submissions.files import Files

Job = tuple[str, Files] | tuple[str, Files, str | None]  # the arguments of `Judge.grade`


class Judge:
    """Use it in a `with`. A mistake in the course is a `UserError` here, before any grading."""

    def __init__(self, assignment: Assignment, hidden: bool = True, shrink: bool = True) -> None:
        with contextlib.ExitStack() as self._exits:
            self._launcher = self._exits.enter_context(contextlib.closing(Launcher(assignment)))
            # Imported only now, so that the kernels' parent warms up on another core meanwhile.
            from grader.judge.grading import Grading

            self._grading = Grading(assignment, self._launcher, hidden, shrink)
            self._launcher.wait_until_warm()
            self._exits = self._exits.pop_all()
        self.assignment = assignment
        self.tests = self._grading.suite.tests

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self._exits.close()

    def require_confinement(self, paths: Iterable[Path]) -> None:
        """Raise `UserError` if a student's code could read the course or these paths."""
        from grader.sandbox.probe import require_confinement

        require_confinement(self._launcher, self.assignment, paths)

    def grade(self, student: str, files: Files, chosen: str | None = None) -> Result:
        """One student's result: for the `chosen` file, or else the one with their work."""
        (result,) = self.grade_all([(student, files, chosen)], jobs=1)
        return result

    def grade_all(self, submissions: Iterable[Job], jobs: int | None = None) -> Iterator[Result]:
        """Each student's result, as they finish. It forks, so run no threads meanwhile."""
        from grader.judge.forks import count_cores, in_forks

        jobs = jobs or count_cores()
        outcomes = in_forks(lambda job: self._grading.grade(*job), submissions, jobs)
        for (student, *_), result in outcomes:
            died = "The grader's process died, perhaps for lack of memory. Grade it again."
            yield result or self.without_score(student, "grader-error", died)

    def without_score(self, student: str, status: Status, note: str) -> Result:
        """The result of a submission that could not be graded."""
        return self._grading.blank(student, status, note)
