"""The pytest plugin that runs one case of a collected test, as often as it is asked to."""

import copy
import inspect
from collections.abc import Callable
from typing import Any, Literal

import pytest

Body = Callable[[dict[str, Any]], object]  # runs the case, given its fixtures and parameters

_OUR_FIXTURES = {"student", "reference"}
_THEIR_NEEDS = {"pytestconfig", "request"}


class CaseRunner:
    _body: Body
    _error: BaseException | None

    def __init__(self) -> None:
        # The arguments of each case that has run, and has no fixture but ours.
        self.without_set_up: dict[str, dict[str, Any]] = {}

    def run(self, case: pytest.Function, body: Body) -> None:
        """Set up the case's fixtures and call `body`. Raises whatever went wrong."""
        if case.nodeid in self.without_set_up:
            body(self.without_set_up[case.nodeid])
            return
        self._body, self._error = body, None
        case.ihook.pytest_runtest_protocol(item=case, nextitem=None)
        if self._error:
            raise self._error

    @pytest.hookimpl(tryfirst=True)
    def pytest_pyfunc_call(self, pyfuncitem: pytest.Function) -> Literal[True]:
        wanted = inspect.signature(pyfuncitem.obj).parameters
        arguments = {name: value for name, value in pyfuncitem.funcargs.items() if name in wanted}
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
