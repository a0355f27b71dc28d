"""Running one exercise's visible tests in a notebook, from the very file that pytest runs."""

import ast
import inspect
import io
import textwrap
from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager, redirect_stderr, redirect_stdout, suppress
from functools import partial
from types import FunctionType
from typing import Any

from grader.checking.asserts import run_test_file
from grader.checking.failures import Explainer
from grader.checking.fixtures import FIXTURES
from grader.checking.lending import patches_undone
from grader.checking.proxy import Link, Missing, Proxy
from grader.checking.records import Failure
from grader.checking.replay import NOTHING, Outcome, RecordedCall, digest, outcome_of
from grader.explaining.examination import Examination
from grader.explaining.locating import Lab
from grader.explaining.records import Clues
from grader.inspection.inspector import Inspector
from grader.protocol.callee import Callee
from grader.protocol.codec import Send
from grader.protocol.messages import Returned
from grader.protocol.stops import Stop, Stopped
from grader.release.selfcheck.direct import DIRECT
from grader.release.selfcheck.guard import Guard, GuardedCallee
from grader.release.selfcheck.loader import Modules
from grader.release.selfcheck.small_pytest import MonkeyPatch
from grader.reports.text import LABEL_WIDTH, explain, explain_clues, plain

MOST_PRINTED_LINES = 8


class VisibleRun:
    """`verdicts` has each test's title, with the report of its failure or None."""

    def __init__(
        self,
        modules: Modules,
        exercise: str,
        callee: GuardedCallee,
        stubs: Any,
        add_cause: Callable[[Failure], object],
    ) -> None:
        self.modules, self.callee, self.stubs, self.add_cause = modules, callee, stubs, add_cause
        self.file = f"test_{exercise}"
        self.verdicts: list[tuple[str, str | None]] = []
        self.stopped = False
        self._failed: list[str] = []
        link = Link(DIRECT, callee.reply, stubs)
        for test in self._tests(ast.parse(modules.sources[self.file])):
            title = " ".join((inspect.getdoc(test) or test.__name__).split("\n\n")[0].split())
            error = next(_run_cases(test, link), None)
            self.verdicts.append((title, self._report(error, link) if error else None))
            self._failed += [test.__name__] if error else []
            if self.stopped:  # the other tests would only make the student wait
                break
        self.passed = not any(report for _, report in self.verdicts)

    def explanation(
        self, about: dict[str, Any], spare: Callee, sources: dict[str, str]
    ) -> list[str]:
        """Why the tests fail. `about` has what the release recorded of this exercise.

        `spare` has a copy of the student's functions, which edits may spoil.
        """
        if self.stopped and self.callee.guard.has_slow_steps:  # explaining only counts steps
            return []
        exact = not self.stopped and about["exact"].get(
            fingerprint(self.all_calls(), about["for_effect"])
        )
        names, suspects, clues, slips = [exact] if exact else [], [], Clues(), {}
        public = self.public_calls()
        scripts = [[public[index]] for index in about["public"]]
        lab = Lab(DIRECT, Inspector(spare, is_unconfined=True).reply)
        with suppress(Exception), redirect_stdout(io.StringIO()), redirect_stderr(io.StringIO()):
            own = [
                name for name, stub in self.stubs.items() if self.file == f"test_{stub.exercise}"
            ]
            examination = Examination(lab, own, scripts, may_loop=True)
            names = names or examination.names(
                {
                    name: {index: Outcome(*known) for index, known in symptoms.items()}
                    for name, symptoms in about["symptoms"].items()
                }
            )
            suspects = examination.clues(self._failed, sources, clues)
            slips = examination.slips if about["has_hints"] and not exact else {}
        for suspect in suspects:
            suspect.cell = ""  # a notebook's cells have no names
        known = (f"these results match a known mistake. {about['hints'][name]}" for name in names)
        hints = (f"Hint: {hint}" for hint in (*known, *slips.values()))
        return [*explain_clues(suspects, clues), *(textwrap.fill(hint, 94) for hint in hints)]

    def all_calls(self) -> list[RecordedCall]:
        """Run the tests again past any failed `assert`, since later calls tell mistakes apart."""
        calls = []

        def send(request: bytes) -> bytes:
            calls.append(RecordedCall(request, self.callee.reply(request)))
            return calls[-1].reply

        self._run_past_asserts(send, lambda *_: None)
        return calls

    def public_calls(self) -> list[RecordedCall]:
        """Each call in `assert student.f(x) == y`, with `y` as its reply. No answer is called."""
        requests, calls = [], []

        def send(request: bytes) -> bytes:
            requests.append(request)
            return DIRECT.encode(Returned(None, ""))

        def expect(test: str, value: object) -> None:
            reply = DIRECT.encode(Returned(getattr(value, "expected", value), ""))  # of an `approx`
            calls.append(RecordedCall(requests.pop(), reply, test))

        self._run_past_asserts(send, expect)
        return calls

    def _run_past_asserts(self, send: Send, expect: Callable[[str, object], None]) -> None:
        link = Link(DIRECT, send, self.stubs)
        tree = _WithoutAsserts().visit(ast.parse(self.modules.sources[self.file]))
        for test in self._tests(ast.fix_missing_locations(tree)):
            inspect.unwrap(test).__globals__["@expect"] = partial(expect, test.__name__)
            if any(isinstance(error, Stopped) for error in _run_cases(test, link)):
                break

    def _tests(self, tree: ast.Module) -> list[FunctionType]:
        namespace = vars(self.modules.new(self.file))
        run_test_file(tree, namespace["__name__"], namespace)
        tests = (value for name, value in namespace.items() if name.startswith("test"))
        return [
            test for test in tests if inspect.isfunction(test) and not hasattr(test, "is_fixture")
        ]

    def _report(self, error: BaseException, link: Link) -> str:
        printed = self.callee.guard.printed  # explaining may make another call
        failure = Explainer(link, self.modules.load("<describe>").describe).explain(error)
        self.add_cause(failure)
        self.stopped |= failure.reason == Stop.TOO_SLOW.name
        return "\n".join(report_of(failure, self.callee.guard, printed))


def report_of(failure: Failure, guard: Guard, printed: str) -> Iterator[str]:
    """A failure in lines, and then the start of what its call printed."""
    if failure.reason == Stop.TOO_SLOW.name:
        failure.message = f"Stopped after {guard.stopped_after}: an endless loop?"
    yield from (explain(failure) or "The result is not right.").splitlines()
    lines = printed.splitlines() if failure.call else []
    for number, line in enumerate(lines[:MOST_PRINTED_LINES]):
        yield f"{'' if number else 'Printed':<{LABEL_WIDTH}}{plain(line)}"


def fingerprint(calls: list[RecordedCall], for_effect: list[int]) -> str:
    """Equal for two answers whose calls have the same outcomes.

    A handout holds the fingerprints of the known mistakes, and none of their code.
    """
    outcomes = [outcome_of(DIRECT, call.reply) for call in calls]
    for index in for_effect:
        outcomes[index : index + 1] = [
            one if one.exception else NOTHING for one in outcomes[index : index + 1]
        ]
    return digest([outcome[:2] for outcome in outcomes])


def _run_cases(test: Callable[..., object], link: Link) -> Iterator[BaseException]:
    """What each case that fails raises."""
    for case in getattr(test, "cases", [{}]):
        link.forget()
        try:
            with patches_undone(), ExitStack() as exits:
                _call(test, {"student": Proxy(lambda: link), **case}, exits)
        except (Exception, Missing, Stopped) as error:
            yield error


def _monkeypatch() -> Iterator[MonkeyPatch]:
    with MonkeyPatch() as patches:
        yield patches


def _call(function: Any, given: dict[str, Any], exits: ExitStack) -> Any:
    """Call a test or a fixture, with the fixtures that it asks for."""
    wanted, scope = inspect.signature(function).parameters, inspect.unwrap(function).__globals__
    for name in (name for name in wanted if name not in given):
        own, ours = scope.get(name), FIXTURES | {"monkeypatch": _monkeypatch}
        if fixture := own if hasattr(own, "is_fixture") else ours.get(name):
            given[name] = _call(fixture, given, exits)
    arguments = {name: given[name] for name in wanted if name in given}
    if inspect.isgeneratorfunction(function):
        return exits.enter_context(contextmanager(function)(**arguments))
    return function(**arguments)


class _WithoutAsserts(ast.NodeTransformer):
    """Turns `assert f(1) == 2` into `f(1)` and `expect(2)`, and ignores what they raise."""

    def visit_Assert(self, node: ast.Assert) -> list[ast.stmt]:
        steps = [node.test]
        match node.test:
            case ast.Compare(left, [ast.Eq()], [right]):
                steps = [left, ast.Call(ast.Name("@expect", ast.Load()), [right], [])]
        ignore = ast.ExceptHandler(ast.Name("Exception", ast.Load()), None, [ast.Pass()])
        return [
            ast.copy_location(ast.Try([ast.Expr(step)], [ignore], [], []), node) for step in steps
        ]
