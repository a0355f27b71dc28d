"""An assignment's tests, collected once and then run against one set of functions after another."""

import contextlib
import inspect
import io
import time
import warnings
from collections import defaultdict
from collections.abc import Callable
from typing import TYPE_CHECKING, Any, Literal

import pytest
from _pytest.assertion import util as assertions

from grader.checking.failures import Comparison, explain
from grader.checking.proxy import Link
from grader.course.config import Assignment
from grader.course.stubs import Stub
from grader.errors import UserError
from grader.judge import trusted
from grader.judge.collection import Test, collect
from grader.judge.fixtures import LINKS
from grader.result import Failure
from grader.system.timer import cpu_limit

if TYPE_CHECKING:
    from grader.judge.properties import Property

REFERENCE_SECONDS = 120  # for one test, examples included
PLAIN_DATA = (
    "note that a subclass such as a namedtuple arrives as its base, and any other object as a "
    "handle, with only its attributes and methods, as in generator.__next__()"
)


class Suite:
    """Also the pytest plugin under which its tests run."""

    def __init__(self, assignment: Assignment, stubs: dict[str, Stub], hidden: bool) -> None:
        self.assignment = assignment
        self.stubs = stubs
        # For each exercise, the requests that a right answer gets, and its replies.
        self.calls: dict[str, list[tuple[bytes, bytes]]] = defaultdict(list)
        self._properties: dict[str, Property] = {}
        self._unchanging: dict[str, dict[str, Any]] = {}  # the arguments of cases that need no more
        self._seconds: dict[int, float] = defaultdict(float)  # each test's, on the reference
        self._step: Callable[[Property, dict[str, Any]], None] | None = None
        self._comparison: Comparison | None = None
        self._error: BaseException | None = None
        self._describe = trusted.describer(assignment)
        if hidden:
            from grader.judge.properties import configure_hypothesis

            configure_hypothesis()
        self.tests = collect(assignment, hidden, self)
        self.has_reference = hidden or assignment.solutions.is_dir()
        self.reference = trusted.replies(assignment) if self.has_reference else bytes
        remembering = trusted.CachedReference(self.reference)
        self._reference = Link(remembering.reply, stubs, remembering.seconds)
        if self.has_reference:
            with contextlib.redirect_stdout(io.StringIO()):
                self._rehearse()

    def run(self, test: Test, link: Link) -> Failure | None:
        """Run a test's cases until one fails."""
        for case in test.cases:
            if error := self._run_case(test, case, link):
                return explain(error, self._comparison, link, self._describe)
        return None

    def shrink(self, test: Test, link: Link, failure: Failure) -> Failure:
        """The failure of a property on the smallest input that Hypothesis finds."""
        smallest = failure

        def consider(error: Exception) -> None:
            nonlocal smallest
            found = explain(error, self._comparison, link, self._describe)
            if found.call and len(found.call) <= len(smallest.call or ""):
                smallest = found
            self._comparison = None

        for case in test.cases:
            if case.nodeid in self._properties:
                self._step = lambda it, fixtures: it.shrink(fixtures, consider)
                if self._run_case(test, case, link):  # it has state, or it hung
                    return failure
        return smallest

    def _rehearse(self) -> None:
        """Generate the examples, and see that the reference passes every test."""
        for test in self.tests:
            for case in test.cases:
                if hasattr(case.function, "hypothesis"):
                    from grader.judge.properties import Property

                    self._properties[case.nodeid] = Property(case.function, self.assignment.seed)
                    self._step = Property.record
                    self._require_pass(test, case, self._reference)
        for exercise in self.assignment.exercises:
            link = Link(self._noting(exercise), self.stubs)
            for test in filter(lambda it: it.exercise == exercise, self.tests):
                started = time.process_time()
                for case in test.cases:
                    self._require_pass(test, case, link)
                self._seconds[id(test)] = time.process_time() - started

    def _noting(self, exercise: str) -> Callable[[bytes], bytes]:
        reference = trusted.replies(self.assignment)

        def reply(request: bytes) -> bytes:
            self.calls[exercise].append((request, answer := reference(request)))
            return answer

        return reply

    def _require_pass(self, test: Test, case: pytest.Function, link: Link) -> None:
        if error := self._run_case(test, case, link, REFERENCE_SECONDS):
            place = trusted.place_of(error, test.path, test.line)
            cause = f"{type(error).__name__}: {error}"
            if isinstance(error, pytest.FixtureLookupError):
                cause = f"no fixture is named {error.argname}"
            elif isinstance(error, TypeError | AttributeError):
                cause += f" ({PLAIN_DATA})"
            elif self._comparison:
                operator, left, right = self._comparison
                cause = f"{left!r:.200} {operator} {right!r:.200} is false"
            raise UserError(
                f"{place}: {test.name} fails on the reference: {cause}. "
                f"Correct the test, or {self.assignment.solutions / test.exercise}.py."
            )

    def _run_case(
        self, test: Test, case: pytest.Function, link: Link, seconds: float = 0
    ) -> BaseException | None:
        """What kept the case from passing, if anything did."""
        case.config.stash[LINKS] = {"student": link, "reference": self._reference}
        self._comparison = self._error = None
        link.forget()
        # The test's own code may stall on what the student returned.
        seconds = seconds or self.assignment.limits.exercise_seconds + 10 * self._seconds[id(test)]
        try:
            with (
                cpu_limit(seconds),
                warnings.catch_warnings(action="ignore"),
                trusted.in_data_folder(self.assignment),
            ):
                if case.nodeid in self._unchanging:
                    self._call(case, self._unchanging[case.nodeid])
                else:
                    case.ihook.pytest_runtest_protocol(item=case, nextitem=None)
        except KeyboardInterrupt:
            raise
        except BaseException as error:
            return error
        finally:
            self._step = None
        return self._error

    @pytest.hookimpl(tryfirst=True)
    def pytest_pyfunc_call(self, pyfuncitem: pytest.Function) -> Literal[True]:
        wanted = inspect.signature(pyfuncitem.obj).parameters
        arguments = {name: it for name, it in pyfuncitem.funcargs.items() if name in wanted}
        self._call(pyfuncitem, arguments)
        # With no fixture to set up, pytest would only spend more time on it than the test does.
        parameters = pyfuncitem.callspec.params if hasattr(pyfuncitem, "callspec") else {}
        given = {name for name, it in parameters.items() if arguments.get(name) is it}
        others = set(pyfuncitem.fixturenames) - {"student", "reference", *given}
        if others <= {"pytestconfig", "request"} - wanted.keys():  # which our fixtures take
            self._unchanging[pyfuncitem.nodeid] = arguments
        return True

    def _call(self, case: pytest.Function, arguments: dict[str, Any]) -> None:
        # The public hook for this also runs pytest's own diff, which can take seconds.
        assertions._reprcompare = self._note_comparison
        if recorded := self._properties.get(case.nodeid):
            (self._step or type(recorded).replay)(recorded, arguments)
        elif case.obj(**arguments) is not None:
            raise TypeError("a test must assert, and not return or await anything")

    def _note_comparison(self, operator: str, left: object, right: object) -> str:
        self._comparison = operator, left, right
        return operator

    @pytest.hookimpl(tryfirst=True)
    def pytest_runtest_makereport(
        self, item: pytest.Item, call: pytest.CallInfo[None]
    ) -> pytest.TestReport:
        """Keep the exception, and spare pytest the formatting of its traceback."""
        if call.excinfo and not self._error:
            self._error = call.excinfo.value
        outcome: Any = "failed" if call.excinfo else "passed"
        when: Any = call.when
        return pytest.TestReport(item.nodeid, item.location, {}, outcome, None, when)
