"""An assignment's tests, collected once and then run against one set of functions after another."""

import contextlib
import functools
import random
import warnings
from collections.abc import Callable
from typing import TYPE_CHECKING, Any
from weakref import WeakKeyDictionary

import pytest

from grader.answers.search import Stub
from grader.checking.failures import Explainer
from grader.checking.lending import patches_undone
from grader.checking.proxy import Exchange, Link
from grader.checking.records import Failure
from grader.course.config import Assignment
from grader.judge import trusted
from grader.judge.cases import Body, CaseRunner, fresh
from grader.judge.collection import Test, collect
from grader.judge.fixtures import LINKS
from grader.judge.stand_ins import RightFunctions
from grader.judge.transcripts import Run, Transcript
from grader.protocol.wire import WIRE
from grader.system.timer import cpu_limit

if TYPE_CHECKING:
    from grader.judge.properties import Property

# A test's own code may stall on what the student returned. It gets `exercise_seconds`, and on top
# of that so many times what it took on the reference.
SLOWDOWN = 10
EXPLAINING_SECONDS = 1  # to put one of the student's values in words


class Suite:
    def __init__(self, assignment: Assignment, stubs: dict[str, Stub], hidden: bool) -> None:
        self.assignment, self.stubs = assignment, stubs
        self.properties: dict[str, Property] = {}  # by case; the rehearsal fills it
        self.operations: dict[str, set[object] | None] = {}  # likewise: see `Link.may_operate`
        self.transcripts: dict[tuple[str, int], Transcript] = {}  # likewise, by case and run
        self.is_stateless = False  # likewise: whether a test's run leaves nothing for the next
        # The properties that each link's code has failed, on an example that Hypothesis drew.
        self.to_shrink: WeakKeyDictionary[Link, list[Property]] = WeakKeyDictionary()
        self._describe = trusted.describer(assignment)
        self._hidden, self._has_run = hidden, False
        self._failures: dict[Test, Failure] = {}  # of tests whose turn has not ended
        self._patches = contextlib.ExitStack()
        self._last_link: Link | None = None
        self._set_up_calls: list[Exchange] = []  # that the last case's fixtures made
        if hidden:
            from grader.judge.properties import configure_hypothesis

            configure_hypothesis()
        self.tests = self._collect()
        self.has_reference = hidden or assignment.solutions.is_dir()
        self.reference = trusted.CachedReference(
            lambda: trusted.replies(assignment) if self.has_reference else bytes
        )
        self.right = RightFunctions(assignment)
        self.reference_link = Link(WIRE, self.reference.send, stubs, self.reference.seconds)

    def _collect(self) -> list[Test]:
        self.runner = CaseRunner()
        random.seed(self.assignment.seed)
        tests = collect(self.assignment, self._hidden, self.runner)
        self._random_state = random.getstate()  # which each fork would replace
        self.runner.follow([case for test in tests for _, case in test.turn])
        return tests

    def start_afresh(self) -> None:
        """Import the tests again if they may have state, such as a cache or a used-up iterator."""
        if self._has_run and not self.is_stateless:
            same = dict(zip(self._collect(), self.tests, strict=True))
            for new, test in same.items():
                for old, case in zip(test.cases, new.cases):  # a random parameter changes the name
                    self.operations[case.nodeid] = self.operations.get(old.nodeid)
                    if recorded := self.properties.get(old.nodeid):
                        self.properties[case.nodeid] = recorded
                        recorded.use(case.function)
                test.cases, test.turn = new.cases, [(same[one], case) for one, case in new.turn]
        random.setstate(self._random_state)
        self.reference.start_afresh()
        self.right.start_afresh(keeps_answers=self.is_stateless)
        self._has_run = False

    def run(
        self, test: Test, link: Link, on_failure: Callable[[], None] = lambda: None
    ) -> Failure | None:
        """Take a test's turn. The tests of one file must take theirs in order."""
        for owner, case in test.turn:
            if owner not in self._failures and (error := self.run_case(owner, case, link)):
                self._failures[owner] = self.explain(error, link)
                on_failure()
        return self._failures.pop(test, None)

    def explain(self, error: BaseException, link: Link) -> Failure:
        return Explainer(link, self._describe, lambda: cpu_limit(EXPLAINING_SECONDS)).explain(error)

    def run_case(
        self, test: Test, case: pytest.Function, link: Link, body: Body | None = None
    ) -> BaseException | None:
        """Run a case with `link` behind its `student`. Returns what kept it from passing."""
        case.config.stash[LINKS] = {"student": link, "reference": self.reference_link}
        self._has_run = True
        link.rehearsed = self.operations.get(case.nodeid)
        seconds = self.assignment.limits.exercise_seconds + SLOWDOWN * test.reference_seconds
        try:
            with (
                cpu_limit(seconds),
                warnings.catch_warnings(action="ignore"),
                trusted.in_data_folder(self.assignment),
            ):
                self._run_case(case, link, body or functools.partial(self._call, case, link))
        except KeyboardInterrupt:
            raise
        except pytest.fail.Exception as failed:
            words = str(failed).replace("DID NOT RAISE", "It should have raised")
            return AssertionError(words).with_traceback(failed.__traceback__)
        except BaseException as error:
            return error
        return None

    def _run_case(self, case: pytest.Function, link: Link, body: Body) -> None:
        if link is self._last_link and self.runner.continues_with(case):
            self._recall_set_up(link)
        else:
            self.end_fixtures()
            self._patches.enter_context(patches_undone())
            link.forget()
            self.reference_link.forget()
        self._last_link = link

        def after_set_up(arguments: dict[str, Any]) -> None:
            self._set_up_calls = list(link.recent)
            body(arguments)

        try:
            self.runner.run(case, after_set_up)
        finally:
            if not self.runner.has_fixtures_left:
                self._patches.close()

    def _recall_set_up(self, link: Link) -> None:
        """A failure may be about a call that a fixture made, but not about an earlier run's."""
        link.recent.clear()
        link.recent.extend(self._set_up_calls)

    def end_fixtures(self) -> None:
        """End what a failed test has left for the next."""
        with self._patches, contextlib.suppress(Exception):
            self.runner.tear_down()

    def runs(self, case: pytest.Function, arguments: dict[str, Any]) -> list[Run]:
        """The runs of a case's body: one, or one for each example of a property."""

        def run() -> None:
            if case.obj(**fresh(case, arguments)) is not None:
                raise TypeError("a test must assert, and not return or await anything")

        recorded = self.properties.get(case.nodeid)
        return recorded.runs(fresh(case, arguments)) if recorded else [run]

    def _call(self, case: pytest.Function, link: Link, arguments: dict[str, Any]) -> None:
        for number, run in enumerate(self.runs(case, arguments)):
            self._recall_set_up(link)
            try:
                if transcript := self.transcripts.get((case.nodeid, number)):
                    transcript.follow(link, run)
                else:
                    run()
            except BaseException:
                recorded = self.properties.get(case.nodeid)
                if recorded and not recorded.is_written(number):
                    self.to_shrink.setdefault(link, []).append(recorded)
                raise
