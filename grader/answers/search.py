"""Which value is the student's answer: the last function bound to its name, other than the stub."""

import ast
import inspect
from collections.abc import Iterator
from typing import Any, Literal, NamedTuple

from grader.answers.repairs import restore_builtins, without_unknown_names
from grader.answers.statements import body_fingerprint, defined_name, is_definition


class Stub(NamedTuple):
    """A function, class or variable as students receive it."""

    exercise: str
    kind: Literal["function", "class", "variable"]
    heading: str  # "merge(ids, pair, new_id)", "class Tally" or "answer"
    body_fingerprint: str


class Statement(NamedTuple):
    cell: int
    module: str
    node: ast.stmt


class Answers:
    """Is told how each statement ended, and keeps the answers in `found`."""

    def __init__(self, stubs: dict[str, Stub], namespaces: dict[str, dict[str, Any]]) -> None:
        self.stubs = stubs
        self.namespaces = namespaces  # by module
        self.found: dict[str, Any] = {}
        self.written: dict[str, str] = {}  # the module of each answer that is more than the stub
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
            if belongs and (callable(value) or stub.kind == "variable"):
                if self.is_stub(after) if after else _looks_like_a_stub(value):
                    self.found.setdefault(name, value)
                else:
                    self.found[name], self.written[name] = value, module

    def note_success(self, statement: Statement) -> None:
        _, module, node = statement
        if isinstance(node, ast.FunctionDef | ast.ClassDef):
            self._definitions.append(node)
        if (key := (module, defined_name(node))) in self._to_retry and not self.is_stub(node):
            del self._to_retry[key]

    def note_failure(self, statement: Statement, error: BaseException | None) -> None:
        """Cells may be out of order, so what failed may work once the cells below it have run."""
        _, module, node = statement
        if is_definition(node) or isinstance(error, NameError):
            self._to_retry[module, defined_name(node) or statement] = statement

    def retries(self) -> Iterator[Statement]:
        """The statements to run once more, at the end."""
        statements, self._to_retry = self._to_retry.values(), {}
        for cell, module, node in statements:
            yield Statement(cell, module, without_unknown_names(node, self.namespaces[module]))

    def settle(self) -> dict[str, Any]:
        """Give each name back to its answer or built-in. Returns what had hidden the built-ins."""
        strays = {}
        for module, namespace in self.namespaces.items():
            strays.update(restore_builtins(namespace, self._definitions))
            for name, answer in self.found.items():
                if module in ("__main__", self.stubs[name].exercise) or name not in namespace:
                    namespace[name] = self._last_seen[module, name] = answer
        return strays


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
