"""Splitting a test in two: the kernel evaluates, and the judge compares.

`assert abs(area(2) - 12.57) < 0.01` becomes `__seen__(area(2))` for the kernel, and a `Check` that
has the two numbers. The kernel is not told how a check went, so it cannot try another value.
"""

import ast
import contextlib
import copy
import re
import warnings
from collections.abc import Collection, Iterable, Iterator
from dataclasses import dataclass, field
from itertools import islice
from typing import Any

from grader.judge.notebooks.code import binds, reads, statement
from grader.judge.notebooks.known import Known, is_inert

MOST_ROUNDS = 100  # a longer loop is left to the kernel
_COMPARES = re.compile(r"assert|close|equal|check|\beq_")
_REDUCES = {"all", "any", "max", "sum", "mean"}
# A check that one of these passes takes no knowledge. The texts are what a doctest prints.
_GUESSES = (True, False, None, "", "True", "False")


@dataclass
class Check:
    """A comparison that the judge makes."""

    origin: ast.stmt
    operands: list[ast.expr] = field(default_factory=list)
    withheld: list[ast.expr] = field(default_factory=list)
    held: list[Any] = field(default_factory=list)  # the values of `withheld`
    condition: str = ""  # in terms of the lists `seen` and `held`

    @property
    def is_equality(self) -> bool:
        """Whether the first value that is held is the one that was expected."""
        operand = r"(seen|held)\[\d\]"
        forms = rf"(held\[0\]\()?({operand} == {operand})\)?|not {operand} != {operand}"
        if re.fullmatch(forms, self.condition):
            return True
        name = getattr(self.held[0], "__name__", "")
        is_call = re.match(rf"\[?held\[0\]\({operand}, {operand}", self.condition)
        return bool(is_call and re.search("close|equal", name) and "not" not in name.lower())

    @property
    def is_own(self) -> bool:
        """Whether it holds anything but data and libraries' functions, and so may have state."""
        return not all(map(is_inert, self.held))

    def passes(self, seen: list[Any]) -> bool:
        with contextlib.suppress(Exception), warnings.catch_warnings(action="ignore"):
            return bool(eval(self.condition, {"seen": seen, "held": self.held}))
        return False


@dataclass
class Plan:
    """What the kernel is sent of a test, and what is kept from it."""

    steps: list[str]
    origins: list[ast.stmt]  # of each step
    checks: list[Check]
    is_sealed: bool


def plan(nodes: Iterable[ast.stmt], known: Known, unsplit: Collection[ast.stmt] = ()) -> Plan:
    """Split every statement that can be split, except those in `unsplit`."""
    splitter = _Splitter(Known(dict(known.values)), unsplit)
    splitter.walk(nodes)
    # A variable that only holds an expected value is withheld too.
    wanted = reads(*(node for check in splitter.checks for node in check.withheld), *splitter.lists)
    live: set[str] = set()
    steps = []
    for node, _, is_known in reversed(splitter.steps):
        if is_known and binds(node) & wanted and not binds(node) & live:
            wanted |= reads(node)
            steps.append("")
        else:
            live |= reads(node)
            steps.append(ast.unparse(node))

    def seals(check: Check) -> bool:
        names = {node.id for node in check.withheld if isinstance(node, ast.Name)}
        is_shown = any(name in live and not callable(known.values.get(name)) for name in names)
        guesses = ([guess] * len(check.operands) for guess in _GUESSES)
        return not is_shown and not any(map(check.passes, guesses))

    origins = [origin for _, origin, _ in splitter.steps]
    return Plan(steps[::-1], origins, splitter.checks, any(map(seals, splitter.checks)))


class _Splitter:
    def __init__(self, known: Known, unsplit: Collection[ast.stmt]) -> None:
        self.known, self.unsplit = known, unsplit
        self.steps: list[tuple[ast.stmt, ast.stmt, bool]] = []  # code, origin, whether it is known
        self.checks: list[Check] = []
        self.lists: list[ast.expr] = []  # over which a loop was written out

    def walk(self, nodes: Iterable[ast.stmt]) -> None:
        for node in nodes:
            if node not in self.unsplit and self._split(node):
                continue
            is_known = self.known.learn(node)
            if not is_known:
                self.known.lend(node)
                self.known.forget(binds(node))
            is_import = isinstance(node, ast.Import | ast.ImportFrom)
            self.steps.append((node, node, is_known and not is_import))

    def _split(self, node: ast.stmt) -> bool:
        """Only a statement that always runs, and whose failure fails the test, can be split."""
        match node:
            case ast.Assert(condition):
                return self._require(node, list(_parts(condition, True)))
            case ast.If(condition, [*_, ast.Raise()], otherwise):
                if is_split := self._require(node, list(_parts(condition, False))):
                    self.walk(otherwise)
                return is_split
            case ast.Expr(ast.Call(function) as call) if _COMPARES.search(ast.unparse(function)):
                return self._require(node, [call], "[{}]")  # it fails by raising, not by its result
            case ast.Assign([ast.Name("__credit__")], ast.Call(function) as call):
                return "assert" in ast.unparse(function) and self._require(node, [call], "[{}]")
            case ast.Try(body, handlers, otherwise, []) if any(map(_has_assert, body)):
                if is_fatal := all(isinstance(each.body[-1], ast.Raise) for each in handlers):
                    self.walk(body + otherwise)
                return is_fatal
            case ast.For(target, items, body, []) if _has_assert(node) and self.known.has(items):
                return self._write_out(target, items, body)
        return False

    def _write_out(self, target: ast.expr, items: ast.expr, body: list[ast.stmt]) -> bool:
        """Repeat a loop's body for each of a few plain items."""
        parts = [part for node in body for part in ast.walk(node)]
        if any(isinstance(part, ast.Break | ast.Continue) for part in parts):
            return False
        rounds, names = [], sorted(binds(target))
        try:
            for item in islice(self.known.value(items), MOST_ROUNDS + 1):
                values = {"item": item}
                exec(f"{ast.unparse(target)} = item", values)
                rounds.append([statement(f"{name} = {values[name]!r}") for name in names])
                if ast.literal_eval(repr(item)) != item or len(rounds) > MOST_ROUNDS:
                    return False
        except Exception:
            return False
        self.lists.append(items)
        for assignments in rounds:
            self.walk(assignments + body)
        return True

    def _require(self, origin: ast.stmt, conditions: list[ast.expr], form: str = "{}") -> bool:
        calls = (part for part in ast.walk(origin) if isinstance(part, ast.Call))
        self.known.lend(*(call for call in calls if not self.known.has(call.func)))
        if not any(map(self._hides, conditions)):
            return False
        found = []
        try:
            for condition in conditions:
                check = Check(origin)
                if self._hides(condition):
                    check.condition = form.format(ast.unparse(self._open(condition, check)))
                found.append((condition, check))
        except Exception:  # an expected value that cannot be had here
            return False
        for condition, check in found:
            code = f"assert ({ast.unparse(condition)})"
            if check.condition:
                code = f"__seen__({', '.join(f'({ast.unparse(each)})' for each in check.operands)})"
                self.checks.append(check)
            self.known.forget(binds(condition))
            self.steps.append((statement(code), origin, False))
        return True

    def _hides(self, node: ast.expr) -> bool:
        """Whether this compares something of the student's with a known value."""
        if self.known.has(node):
            return False
        match node:
            case ast.Compare(left, operators, right):
                if any(isinstance(each, ast.Is | ast.IsNot) for each in operators):
                    return False
                sides, compares = [left, *right], True
            case ast.BinOp(left, operator, other):
                sides, compares = [left, other], isinstance(operator, ast.Sub)
            case ast.UnaryOp(operand=operand):
                sides, compares = [operand], False
            case ast.Call(function, arguments) if self.known.has(function):
                if any(isinstance(each, ast.Starred | ast.GeneratorExp) for each in arguments):
                    return False
                sides, compares = arguments, bool(_COMPARES.search(ast.unparse(function)))
            case ast.Call(ast.Attribute(owner, method), [], []) if method in _REDUCES:
                sides, compares = [owner], False
            case _:
                return False
        return any(self._hides(side) or (compares and self._is_data(side)) for side in sides)

    def _is_data(self, node: ast.expr) -> bool:
        with contextlib.suppress(Exception):
            return self.known.has(node) and not callable(self.known.value(node))
        return False

    def _open(self, node: ast.expr, check: Check) -> ast.expr:
        """`node`, with each known part and each of the student's taken out into `check`."""
        if self.known.has(node):
            check.withheld.append(node)
            check.held.append(self.known.value(node))
            return ast.Name(f"held[{len(check.held) - 1}]")
        if not self._hides(node):
            check.operands.append(node)
            return ast.Name(f"seen[{len(check.operands) - 1}]")
        opened = copy.copy(node)
        match opened:
            case ast.Compare(left, _, right):
                opened.left, *opened.comparators = (self._open(x, check) for x in [left, *right])
            case ast.BinOp(left, _, other):
                opened.left, opened.right = self._open(left, check), self._open(other, check)
            case ast.UnaryOp(operand=operand):
                opened.operand = self._open(operand, check)
            case ast.Call(ast.Attribute(owner, method) as function) if not self.known.has(function):
                opened.func = ast.Attribute(self._open(owner, check), method)
            case ast.Call(function, arguments, keywords):
                opened.func, *opened.args = (self._open(x, check) for x in [function, *arguments])
                opened.keywords = [ast.keyword(x.arg, self._open(x.value, check)) for x in keywords]
        return opened


def _parts(condition: ast.expr, is_wanted: bool) -> Iterator[ast.expr]:
    """What must all be true for a condition to be as wanted: `a and b` gives `a`, then `b`."""
    match condition:
        case ast.BoolOp(operator, values) if isinstance(operator, ast.And) == is_wanted:
            for value in values:
                yield from _parts(value, is_wanted)
        case ast.UnaryOp(ast.Not(), operand):
            yield from _parts(operand, not is_wanted)
        case _:
            yield condition if is_wanted else ast.UnaryOp(ast.Not(), condition)


def _has_assert(node: ast.stmt) -> bool:
    return "assert" in ast.unparse(node)
