"""One run of a student's notebook, with each test at its place, in a fork if that loses nothing."""

import ast
from collections.abc import Callable
from functools import partial

from grader.course.config import Assignment
from grader.judge.notebooks.layout import Layout
from grader.judge.notebooks.suite import Outcome, Test, stopped
from grader.protocol.messages import Place, Skipped
from grader.protocol.stops import Stop, Stopped
from grader.sandbox.calls import CallServer
from grader.sandbox.launcher import Launcher
from grader.sandbox.notebook_run import NotebookRun
from grader.sandbox.process import KernelProcess
from grader.submissions.files import Files


class Sitting:
    """Once the kernel has seen anything hidden, all that it says may carry that, in any form."""

    def __init__(self, assignment: Assignment, layout: Layout, tests: list[Test], is_strict: bool):
        self.tests, self.is_strict = tests, is_strict
        self.in_place: bool | None = None  # if None, only where a fork would lose a thread
        self.has_run_in_place = False
        self.outcomes: dict[Test, Outcome] = {}
        self.run = NotebookRun(assignment, {}, layout.cells)
        self._not_yet: dict[Test, set[str]] = {}  # errors that cells further down may put right
        for cell, question in layout.questions.items():
            own = [test for test in tests if test.question is question]
            self.run.pauses[cell] = partial(self._pause, own, layout.kept[cell])
            errors = {"NameError", *["NotImplementedError"] * (cell < layout.work_ends)}
            self._not_yet |= {test: errors for test in own if test.may_wait}
        self._servers: dict[KernelProcess | None, CallServer] = {}
        self._before_secrets: tuple[dict[Test, Outcome], dict[Place, Skipped]] | None = None

    def sit(
        self, launcher: Launcher, files: Files, measure: Callable[..., None] | None = None
    ) -> None:
        seconds = self.run.assignment.limits.submission_seconds
        with self.run.kernel(launcher, files, seconds) as kernel:
            for test in self.tests if kernel else []:
                self._run_at_the_end(test, kernel)
            if kernel and measure:
                measure(kernel)
        for test in self.tests:
            self.outcomes.setdefault(test, stopped(Stopped(Stop.NOT_RUN)))

    @property
    def has_ended(self) -> bool:
        return self.run.has_ended and self.run.seconds_left > 0

    @property
    def failed(self) -> set[Test]:
        return {test for test, outcome in self.outcomes.items() if outcome.failure}

    def tell_secrets(self) -> None:
        self._before_secrets = self._before_secrets or (dict(self.outcomes), dict(self.run.skipped))

    def may_show(self, test: Test) -> bool:
        """Whether this test's failure is free of anything hidden."""
        outcomes = self._before_secrets[0] if self._before_secrets else self.outcomes
        outcome = self.outcomes[test]  # a stop is in the judge's own words
        return (outcomes.get(test) is outcome or outcome.is_stopped) and not test.is_hidden

    def new_skips(self) -> list[Place]:
        """The statements whose notes may carry something hidden."""
        before = self._before_secrets[1] if self._before_secrets else self.run.skipped
        return [place for place, skip in self.run.skipped.items() if before.get(place) != skip]

    def _server(self, kernel: KernelProcess | None) -> CallServer:
        server = self._servers.setdefault(kernel, CallServer(kernel))
        server.in_place = self.run.has_workers if self.in_place is None else self.in_place
        self.has_run_in_place |= server.in_place
        return server

    def _pause(self, tests: list[Test], kept: tuple[ast.stmt, ...], kernel: KernelProcess) -> bool:
        """Run the tests of one place, once. Returns whether the kernel should run `kept` too."""
        server, has_run_there = self._server(kernel), False
        for test in (test for test in tests if test not in self.outcomes):
            self.outcomes[test] = self._run(test, kernel, afresh=False)
            if has_run_there := server.is_the_kernel:
                test.define_withheld(server, kept)
        server.start_afresh()
        return not (has_run_there or any(self.outcomes[test].is_stopped for test in tests))

    def _run_at_the_end(self, test: Test, kernel: KernelProcess | None) -> None:
        """A test that never had its turn, or whose answer was not there yet."""
        if not (first := self.outcomes.get(test)):
            self.outcomes[test] = self._run(test, kernel)
        elif first.failure and first.failure.reason in self._not_yet.get(test, ()):
            self.outcomes[test] = max(first, self._run(test, kernel), key=lambda each: each.share)

    def _run(self, test: Test, kernel: KernelProcess | None, afresh: bool = True) -> Outcome:
        if test.is_hidden:
            self.tell_secrets()
        server = self._server(kernel)
        server.allow(self.run.assignment.limits.exercise_seconds)
        outcome = test.run(server)
        # No solution has shown that such a test can be split, and no grade rests on it.
        is_unproven = not self.is_strict or (test.written.hidden and not test.is_hidden)
        if outcome.unmet and is_unproven:
            sealed = test.plan
            test.unseal([])
            server.start_afresh()
            server.allow(self.run.assignment.limits.exercise_seconds)
            whole, test.plan = test.run(server), sealed
            outcome = outcome if whole.failure else whole
        if afresh:
            server.start_afresh()
        return outcome
