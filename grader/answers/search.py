"""Which value is the student's answer: the last function bound to its name, other than the stub."""

import ast
import contextlib
import copy
import enum
import inspect
from collections.abc import Iterator
from typing import Any, Literal, NamedTuple

from grader.answers.imports import is_students_own
from grader.answers.repairs import drop_unknown_names, restore_builtins
from grader.answers.statements import (
    Statement,
    body_fingerprint,
    defined_name,
    imported_names,
    is_definition,
)


class Stub(NamedTuple):
    """A function, class or variable as students receive it."""

    exercise: str
    kind: Literal["function", "class", "variable", "script"]
    heading: str  # "merge(ids, pair, new_id)", "class Tally" or "answer"
    body_fingerprint: str


class Rank(enum.IntEnum):
    """A value replaces an earlier one under the same name, unless it ranks lower."""

    STUB = 0
    IMPORTED = 1  # as by `from heapq import merge`
    OWN = 2


class Answers:
    """Is told how each statement ended, and keeps the answers in `found`."""

    def __init__(self, stubs: dict[str, Stub], namespaces: dict[str, dict[str, Any]]) -> None:
        self.stubs = stubs
        self.namespaces = namespaces  # by module
        self.found: dict[str, Any] = {}
        self.written: dict[str, str] = {}  # the module of each answer that is more than the stub
        self.checked: dict[str, Any] = {}  # each variable as it was at its exercise's last check
        self._ranks: dict[str, Rank] = {}
        self._last_seen: dict[tuple[str, str], Any] = {}  # by module and name
        self._definitions: list[ast.stmt] = []
        self._to_retry: dict[object, Statement] = {}

    def is_stub(self, node: ast.stmt) -> bool:
        stub = self.stubs.get(defined_name(node) or "")
        return stub is not None and body_fingerprint(node) == stub.body_fingerprint

    def look(self, module: str, after: ast.stmt | None = None) -> None:
        """Take in new answers. `after` is the statement that has just run, if that is known."""
        namespace = self.namespaces[module]
        for name in self.stubs.keys() & namespace.keys():
            value, stub = namespace[name], self.stubs[name]
            if self._last_seen.get((module, name), self) is value:
                continue
            self._last_seen[module, name] = value
            # Another module's private helper of the same name does not count.
            belongs = module in ("__main__", stub.exercise, self.written.get(name, module))
            # Nor does the variable in `for merge in merges`.
            if not belongs or not (callable(value) or stub.kind == "variable"):
                continue
            if (rank := self._rank(value, after)) >= self._ranks.get(name, Rank.STUB):
                self.found[name], self._ranks[name] = value, rank
                if rank > Rank.STUB:
                    self.written[name] = module

    def _rank(self, value: object, after: ast.stmt | None) -> Rank:
        if self.is_stub(after) if after else _looks_like_a_stub(value):
            return Rank.STUB
        home = str(getattr(value, "__module__", None) or "__main__")
        may_be_imported = isinstance(after, ast.ImportFrom | ast.Try | None) and callable(value)
        is_foreign = may_be_imported and home not in self.namespaces and not is_students_own(home)
        return Rank.IMPORTED if is_foreign else Rank.OWN

    def should_run(self, statement: Statement) -> bool:
        """Not a leftover stub, nor a spare or a trial of what is defined already."""
        _, module, node = statement
        names = {defined_name(node), *imported_names(node)}
        if hasattr(node, "only_fills_a_gap"):
            gaps = self.stubs.keys() - self.written.keys()
            return not names & (self.namespaces[module].keys() - gaps)
        return not (names & self.found.keys() and self.is_stub(node))

    def note_check(self, exercise: str) -> None:
        """Keep the values that `check(exercise)` saw, in case their names are reused later."""
        exercise = self.stubs[exercise].exercise if exercise in self.stubs else exercise
        for name, stub in self.stubs.items():
            if (stub.exercise, stub.kind) == (exercise, "variable") and name in self.written:
                with contextlib.suppress(Exception):  # it cannot be copied
                    self.checked[name] = copy.deepcopy(self.found[name])

    def changed_since_check(self) -> list[str]:
        """The exercises with a variable that has another value now."""
        changed = set()
        for name, value in self.checked.items():
            with contextlib.suppress(Exception):
                if repr(value) != repr(self.found[name]):
                    changed.add(self.stubs[name].exercise)
        return sorted(changed)

    def note_success(self, statement: Statement) -> None:
        _, module, node = statement
        if isinstance(node, ast.FunctionDef | ast.ClassDef):
            self._definitions.append(node)
        match node:
            case ast.Expr(ast.Call(ast.Name("check"), [ast.Constant(str(exercise)), *_])):
                self.note_check(exercise)
            case ast.Expr(ast.Call(ast.Name("check"), [])):  # it counts where there was no other
                for name in self.stubs.keys() - self.checked.keys():
                    self.note_check(name)
        if (key := (module, defined_name(node))) in self._to_retry and not self.is_stub(node):
            del self._to_retry[key]

    def note_failure(self, statement: Statement, error: BaseException | None) -> None:
        """Cells may be out of order, so what failed may work once the cells below it have run."""
        _, module, node = statement
        is_valid = not isinstance(error, SyntaxError)
        if is_valid and (is_definition(node) or isinstance(error, NameError)):
            self._to_retry[module, defined_name(node) or statement] = statement

    def retries(self) -> Iterator[Statement]:
        """The statements to run once more, at the end."""
        statements, self._to_retry = self._to_retry.values(), {}
        for statement in statements:
            drop_unknown_names(statement.node, self.namespaces[statement.module])
            yield statement

    def settle(self) -> None:
        """Give each name back to its answer or built-in."""
        for module, namespace in self.namespaces.items():
            restore_builtins(namespace, self._definitions)
            for name, answer in self.found.items():
                if module in ("__main__", self.stubs[name].exercise) or name not in namespace:
                    namespace[name] = self._last_seen[module, name] = answer


def _looks_like_a_stub(value: object) -> bool:
    """Whether it is None, or only raises NotImplementedError."""

    def usual_stub() -> None:
        raise NotImplementedError

    if inspect.isclass(value):
        methods = list(filter(inspect.isfunction, vars(value).values()))
        return bool(methods) and all(map(_looks_like_a_stub, methods))
    if inspect.isfunction(value):
        ours, theirs = usual_stub.__code__, value.__code__
        return (theirs.co_code, theirs.co_names) == (ours.co_code, ours.co_names)
    return value is None
