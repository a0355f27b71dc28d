"""Running one exercise's visible tests in a notebook, from the very file that pytest runs."""

import ast
import inspect
import textwrap
from collections.abc import Callable, Iterator
from typing import Any

from grader.checking.asserts import run_test_file
from grader.checking.failures import Explainer
from grader.checking.proxy import Link, Missing, Proxy
from grader.checking.records import Failure
from grader.checking.replay import NOTHING, RecordedCall, digest, outcome_of
from grader.protocol.stops import Stop, Stopped
from grader.release.selfcheck.direct import DIRECT
from grader.release.selfcheck.guard import GuardedCallee
from grader.release.selfcheck.loader import Modules
from grader.reports.text import LABEL_WIDTH, explain, plain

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
        link = Link(DIRECT, callee.reply, stubs)
        for test in self._tests(ast.parse(modules.sources[self.file])):
            title = " ".join((inspect.getdoc(test) or test.__name__).split("\n\n")[0].split())
            error = next(_run_cases(test, link), None)
            self.verdicts.append((title, self._report(error, link) if error else None))
            if self.stopped:  # the other tests would only make the student wait
                break
        self.passed = not any(report for _, report in self.verdicts)

    def explanation(self, about: dict[str, Any]) -> Iterator[str]:
        """Why the tests fail. `about` has what the release recorded of this exercise."""
        if hint := about["hints"].get(fingerprint(self.all_calls(), about["for_effect"])):
            yield textwrap.fill(f"Hint: these results match a known mistake. {hint}", 94)

    def all_calls(self) -> list[RecordedCall]:
        """Run the tests again past any failed `assert`, since later calls tell mistakes apart."""
        calls = []

        def send(request: bytes) -> bytes:
            calls.append(RecordedCall(request, self.callee.reply(request)))
            return calls[-1].reply

        link = Link(DIRECT, send, self.stubs)
        tree = _WithoutAsserts().visit(ast.parse(self.modules.sources[self.file]))
        for test in self._tests(ast.fix_missing_locations(tree)):
            if any(isinstance(error, Stopped) for error in _run_cases(test, link)):
                break
        return calls

    def _tests(self, tree: ast.Module) -> list[Callable[..., object]]:
        namespace = vars(self.modules.new(self.file))
        run_test_file(tree, namespace["__name__"], namespace)
        tests = (value for name, value in namespace.items() if name.startswith("test"))
        return list(filter(inspect.isfunction, tests))

    def _report(self, error: BaseException, link: Link) -> str:
        failure = Explainer(link, self.modules.load("<describe>").describe).explain(error)
        self.add_cause(failure)
        if failure.reason == Stop.TOO_SLOW.name:
            self.stopped = True
            failure.message = f"Stopped after {self.callee.guard.seconds:g} s: an endless loop?"
        lines = [explain(failure) or "The result is not right."]
        printed = self.callee.guard.printed.splitlines() if failure.call else []
        for number, line in enumerate(printed[:MOST_PRINTED_LINES]):
            lines.append(f"{'' if number else 'Printed':<{LABEL_WIDTH}}{plain(line)}")
        return "\n".join(lines)


def fingerprint(calls: list[RecordedCall], for_effect: list[int]) -> str:
    """Equal for two answers whose calls have the same outcomes, as `diagnose` compares them.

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
            test(student=Proxy(lambda: link), **case)
        except (Exception, Missing, Stopped) as error:
            yield error


class _WithoutAsserts(ast.NodeTransformer):
    """Turns `assert f(1) == 2` into `f(1) == 2`, and ignores what that raises."""

    def visit_Assert(self, node: ast.Assert) -> ast.stmt:
        ignore = ast.ExceptHandler(ast.Name("Exception", ast.Load()), None, [ast.Pass()])
        return ast.copy_location(ast.Try([ast.Expr(node.test)], [ignore], [], []), node)
