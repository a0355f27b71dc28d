"""The pytest plugin that runs one case of a collected test, as often as it is asked to."""

import copy
import inspect
from collections.abc import Callable
from itertools import pairwise
from typing import Any, Literal

import pytest

from grader.protocol.stops import Stopped
from grader.system.timer import TimeUp

Body = Callable[[dict[str, Any]], object]  # runs the case, given its fixtures and parameters

_OUR_FIXTURES = {"student", "reference"}
_THEIR_NEEDS = {"pytestconfig", "request"}


class CaseRunner:
    """A fixture with a wider scope than one test lasts at most until the end of its test file."""

    _body: Body
    _error: BaseException | None
    _has_started: bool  # whether its fixtures could be set up

    def __init__(self) -> None:
        # The arguments of each case that has run, and has no fixture but ours.
        self.without_set_up: dict[str, dict[str, Any]] = {}
        self._holder: pytest.Function | None = None  # the last case, if it has left such a fixture
        self._holds = False  # whether such a fixture has been set up

    def follow(self, cases: list[pytest.Function]) -> None:
        """Note the order in which the cases run."""
        self._position = {case: number for number, case in enumerate(cases)}
        self._following = {case: then for case, then in pairwise(cases) if case.path == then.path}

    @property
    def has_fixtures_left(self) -> bool:
        return self._holder is not None

    def continues_with(self, case: pytest.Function) -> bool:
        """Whether fixtures are left for this case, from an earlier one of its file."""
        if not (holder := self._holder):
            return False
        return holder.path == case.path and self._position[holder] < self._position[case]

    def run(self, case: pytest.Function, body: Body) -> None:
        """Set up the case's fixtures and call `body`. Raises whatever went wrong."""
        if case.nodeid in self.without_set_up and not self._holder:
            body(self.without_set_up[case.nodeid])
            return
        self.tear_down(keeping=case)
        self._body, self._error, self._has_started = body, None, False
        case.ihook.pytest_runtest_protocol(item=case, nextitem=case.parent)
        # After a stop, the student's objects in the fixtures are gone with their process.
        is_spoilt = isinstance(self._error, Stopped | TimeUp) or not self._has_started
        self._holder, is_kept = case, self._holds and not is_spoilt
        try:
            self.tear_down(keeping=self._following.get(case) if is_kept else None)
        finally:
            if self._error:
                raise self._error

    def tear_down(self, keeping: pytest.Function | None = None) -> None:
        """End the fixtures that are left, apart from those that this case shares."""
        if holder := self._holder:
            if keeping is None:
                self._holder, self._holds = None, False
            holder.ihook.pytest_runtest_teardown(item=holder, nextitem=keeping)

    @pytest.hookimpl(tryfirst=True)
    def pytest_fixture_setup(self, request: pytest.FixtureRequest) -> None:
        is_ours = request.fixturename in _OUR_FIXTURES | _THEIR_NEEDS
        self._holds |= request.scope != "function" and not is_ours

    @pytest.hookimpl(tryfirst=True)
    def pytest_pyfunc_call(self, pyfuncitem: pytest.Function) -> Literal[True]:
        wanted = inspect.signature(pyfuncitem.obj).parameters
        arguments = {name: value for name, value in pyfuncitem.funcargs.items() if name in wanted}
        self._has_started = True
        self._body(arguments)
        # If there is no fixture to set up next time, skip pytest, which costs more than the test.
        parameters = _parameters(pyfuncitem)
        literal = {name for name, value in parameters.items() if arguments.get(name) is value}
        if set(pyfuncitem.fixturenames) <= literal | _OUR_FIXTURES | (_THEIR_NEEDS - wanted.keys()):
            self.without_set_up[pyfuncitem.nodeid] = arguments
        return True

    @pytest.hookimpl(tryfirst=True)
    def pytest_runtest_makereport(
        self, item: pytest.Item, call: pytest.CallInfo[None]
    ) -> pytest.TestReport:
        """Keep the exception, and spare pytest the formatting of its traceback."""
        if call.excinfo and not self._error:
            self._error = call.excinfo.value
        outcome: Any = "failed" if call.excinfo else "passed"
        return pytest.TestReport(item.nodeid, item.location, {}, outcome, None, call.when)  # type: ignore[arg-type]


def _parameters(case: pytest.Function) -> dict[str, Any]:
    return case.callspec.params if hasattr(case, "callspec") else {}


def fresh(case: pytest.Function, arguments: dict[str, Any]) -> dict[str, Any]:
    """A case runs many times, and may use up a parameter, as with `lines.pop(0)` for `input`."""
    return arguments | {
        name: copy.deepcopy(value)
        for name, value in _parameters(case).items()
        if arguments.get(name) is value and isinstance(value, list | dict | set)
    }
