"""One notebook's tests, each ready to be sent to a kernel, and what its reply comes to."""

import ast
import contextlib
from dataclasses import dataclass, field
from typing import Any

from grader.checking.failures import frames_of
from grader.checking.records import Failure, Value
from grader.checking.values import first_difference, printable, write_value
from grader.course.notebooks.records import CellTest, Question, SourceNotebook
from grader.judge.notebooks.code import binds, changes, needs, parse, statement
from grader.judge.notebooks.known import Known
from grader.judge.notebooks.sealing import Check, Plan, plan
from grader.protocol.messages import Call, Raised, Returned, TestRan
from grader.protocol.plain import WireError
from grader.protocol.stops import Stop, Stopped
from grader.protocol.wire import WIRE, unpack
from grader.sandbox.calls import CallServer

LONGEST = 2000  # characters of a value or a message


@dataclass
class Outcome:
    share: float = 1  # of the test's points
    failure: Failure | None = None
    unmet: list[ast.stmt] = field(default_factory=list)  # the checks that failed in the judge

    @property
    def is_stopped(self) -> bool:
        return self.failure is not None and self.failure.kind == "stopped"


@dataclass(eq=False)
class Test:
    """A test as a whole, or its visible part."""

    question: Question
    written: CellTest
    statements: list[ast.stmt]
    known: Known
    is_hidden: bool
    may_wait: bool  # the solution leaves its names alone from here on, so it could run at the end
    # Statements of earlier hidden tests that it needs, and that must run in the notebook itself,
    # each at its own place: `before = account.balance`.
    relies_on: list[ast.stmt] = field(default_factory=list)

    def __post_init__(self) -> None:
        self.plan = plan(self.statements, self.known)

    def unseal(self, unmet: list[ast.stmt]) -> None:
        """Leave these checks to the kernel, or else all of them."""
        unsplit = unmet or self.statements
        self.plan = plan(self.statements, self.known, unsplit)

    def run(self, server: CallServer) -> Outcome:
        request = Call("test", [self.plan.steps, self.written.names], {})
        try:
            match WIRE.decode(server.send(WIRE.encode(request))):
                case Returned(bytes(reply)) if isinstance(ran := WIRE.decode(reply), TestRan):
                    return _outcome(self.plan, ran, self.written)
            raise Stopped(Stop.GARBLED)
        except WireError:
            return stopped(Stopped(Stop.GARBLED))
        except Stopped as stop:
            return stopped(stop)

    def define_withheld(self, server: CallServer, kept: tuple[ast.stmt, ...]) -> None:
        """After a run in the kernel itself, add the expected values that later cells may use."""
        steps, origins, wanted = [], self.plan.origins, set(map(ast.unparse, kept))
        for index, node in enumerate(origins):
            is_last = not any(binds(node) & binds(later) for later in origins[index + 1 :])
            if not self.plan.steps[index] and is_last and ast.unparse(node) in wanted:
                steps.append(ast.unparse(node))
        with contextlib.suppress(Stopped):
            if steps:
                server.send(WIRE.encode(Call("test", [steps, None], {})))


def stopped(stop: Stopped) -> Outcome:
    return Outcome(0, Failure("stopped", f"Stopped: {stop}.", stop.reason.name))


def collect(notebook: SourceNotebook, hidden: bool) -> list[Test]:
    """The tests in order: with all that is hidden, or with none of it."""
    cells = [parse(source) for source in notebook.solution]
    known = Known.in_notebook(node for cell in cells for node in cell)
    tested = {question.cell for question in notebook.questions if question.tests}
    tests = []
    for question in notebook.questions:
        below = (cells[index] for index in range(question.cell, len(cells)) if index not in tested)
        rebound = {name for cell in below for node in cell for name in binds(node)}
        for written in question.tests:
            nodes = list(parse(source := written.source if hidden else written.visible))
            if not hidden and all(map(_is_idle, nodes)):
                continue
            if notebook.tests_are_cells and nodes and isinstance(nodes[-1], ast.Expr):
                # The cell's value is its partial credit, unless a semicolon hides it.
                name = "_" if source.rstrip().endswith(";") else "__credit__"
                nodes[-1] = statement(f"{name} = ({ast.unparse(nodes[-1])})")
            is_hidden, left = hidden and written.hidden, []
            if is_hidden and notebook.tests_are_cells:
                left = _left_by_hidden_tests(notebook, question.cell, needs(nodes))
                if all(map(Known(dict(known.values)).learn, left)):
                    nodes, left = left + nodes, []
            may_wait = not needs(nodes) & rebound
            tests.append(Test(question, written, nodes, known, is_hidden, may_wait, left))
    return tests


def _is_idle(node: ast.stmt) -> bool:
    return isinstance(node, ast.Expr) and isinstance(node.value, ast.Constant)


def _left_by_hidden_tests(notebook: SourceNotebook, cell: int, names: set[str]) -> list[ast.stmt]:
    """The hidden statements above a cell that set or change these names. Their fork is gone."""
    found: list[ast.stmt] = []
    nodes = (node for source in notebook.solution for node in parse(source))
    modules = {name for node in nodes if isinstance(node, ast.Import) for name in binds(node)}
    for index in reversed(range(cell)):
        given = parse(notebook.handout.cells[index].source) if index in notebook.locked else None
        for node in reversed(parse(notebook.solution[index])):
            if (bound := binds(node) & names) or changes(node) & names - modules:
                names = names - bound
                if given is not None and ast.dump(node) not in map(ast.dump, given):
                    found.insert(0, node)
                    names |= needs([node])
    return found


def _outcome(plan: Plan, ran: TestRan, written: CellTest) -> Outcome:
    """Nothing in `ran` is believed about a check: each must have been sent values that pass it."""
    if not 0 <= ran.step < max(1, len(plan.steps)):
        raise WireError("no such step")
    failures = [(check, _compare(check, seen)) for check, seen in zip(plan.checks, ran.seen)]
    unmet = [check.origin for check, failure in failures if failure]
    unmet = plan.origins if unmet and ran.error else unmet  # the rest is unknown
    failure = next((failure for _, failure in failures if failure), None)
    share, said = 0.0, [ran.printed]
    if failure:
        said = []  # what the test printed after a failed check may be "Well done!"
    elif ran.error:
        failure = _raised(WIRE.decode(ran.error), plan.origins[ran.step : ran.step + 1])
    elif len(ran.seen) != len(plan.checks):
        raise WireError("a check was left out")
    elif ran.complaints and written.names is None:
        failure = Failure("wrong", "It wrote to standard error, which fails this test.")
        said.append(ran.complaints)
    elif written.names is None and 0 <= ran.credit < written.points:
        failure = Failure("wrong", f"It earned {ran.credit:g} of {written.points:g} points.")
        share = ran.credit / written.points
    else:
        return Outcome()
    lines = filter(None, (text.strip() for text in [failure.message, *said, written.advice]))
    failure.message = printable("\n".join(lines), LONGEST)
    return Outcome(share, failure, unmet)


def _compare(check: Check, seen: Any) -> Failure | None:
    if not isinstance(seen, list) or len(seen) != len(check.operands):
        raise WireError("not the check's operands")
    if kind := next((each for each in seen if not isinstance(each, bytes)), None):
        message = f"A value of the type {kind!s:.80} cannot be compared with what is expected."
        return Failure("wrong", message, call=_quote(check.origin))
    values = list(map(_value, seen))
    if check.passes(values):
        return None
    failure = Failure("wrong", _authors_message(check.origin), call=_quote(check.origin))
    if len(values) == 1:
        data = [each for each in check.held if not callable(each)]
        failure.returned = _shown(values[0], *data[:1])
        if check.is_equality:
            failure.call = _quote(check.operands[0])
            failure.expected = _shown(data[0], values[0])
        else:
            failure.compared, failure.returned = Value(failure.returned.text), None
    return failure


def _value(packed: bytes) -> Any:
    value = unpack(packed, lambda *_: object())
    return value[()] if getattr(value, "shape", None) == () else value  # NumPy's scalars


def _shown(value: object, *other: object) -> Value:
    text, mark = printable(write_value(value), LONGEST), None
    with contextlib.suppress(Exception):
        mark = first_difference(value, *other) if len(text) < LONGEST else None
    return Value(text, mark=mark)


def _quote(node: ast.AST) -> str:
    """A statement's first line, as its author would know it."""
    match node:
        case ast.Assert(ast.Compare(ast.Call(ast.Name("__printed__"), [inner]))):
            return _quote(inner)
        case ast.Call(ast.Name("__printed__" | "__is_true__"), [inner]):
            return _quote(inner)
        case ast.Assert(inner) | ast.If(inner) | ast.Assign([ast.Name("__credit__")], inner):
            return "if " * isinstance(node, ast.If) + _quote(inner)
    return printable(ast.unparse(node).partition("\n")[0], LONGEST)


def _authors_message(node: ast.stmt) -> str:
    match node:
        case ast.Assert(_, ast.Constant(str(message))):
            return message
        case ast.If(_, [*_, ast.Raise(ast.Call(_, [ast.Constant(str(message))]))]):
            return message
    return ""


def _raised(raised: Any, origin: list[ast.stmt]) -> Failure:
    if not isinstance(raised, Raised) or not origin:
        raise WireError("not an exception")
    message = f"{raised.type_name}: {raised.message}".removesuffix(": ")
    failure = Failure("raised", message, raised.built_in[:80], _quote(origin[0]))
    failure.undefined, failure.trace = raised.undefined[:80], frames_of(raised.trace)
    if raised.built_in == "AssertionError" and not failure.trace:
        failure.kind, failure.message = "wrong", raised.message or "This is not true."
    return failure
