"""Refusing a test that looks at its own argument to see what the student's code did to it.

That code gets a copy, so `student.f(items); assert items == before` could never fail.
"""

import ast
import builtins
import functools
import inspect
import re
import traceback
from collections import ChainMap
from collections.abc import Iterator, Mapping
from pathlib import Path
from types import CodeType, FrameType
from typing import Any

from grader.checking.lending import FOLDERS
from grader.checking.proxy import Link
from grader.course.source import parse
from grader.errors import UserError
from grader.protocol.messages import Call, Request
from grader.protocol.plain import WireError
from grader.protocol.wire import pack

Check = tuple[str, ast.expr]  # a file, and a condition in it
_READS_A_FILE = re.compile(r"open|read|load|exists|listdir")


class WatchfulLink(Link):
    """A check is blind if it reads an argument of an earlier call, and nothing that a call sets."""

    def watch(self, tests: Path) -> None:
        """Start on a test. Only the code under `tests` is looked at."""
        self._tests = str(tests)
        # The other values that each suspect reads, with what they held before the call.
        self._suspects: dict[Check, list[tuple[object, bytes]]] = {}
        self._cleared: set[Check] = set()

    def ask(self, request: Request, is_recorded: bool = True) -> Any:
        if isinstance(request, Call):
            for frame, _ in traceback.walk_stack(inspect.currentframe()):
                if frame.f_code.co_filename.startswith(self._tests):
                    self._look_ahead(frame, (*request.arguments, *request.keywords.values()))
        return super().ask(request, is_recorded)

    def require_no_blind_check(self) -> None:
        for (file, condition), others in self._suspects.items():
            is_unmoved = all(_packed(value) == before for value, before in others)
            if is_unmoved and (file, condition) not in self._cleared:
                raise UserError(
                    f"{file}, line {condition.lineno}: `{ast.unparse(condition)}` cannot fail, "
                    "since the student's code gets a copy of each argument. To see what a call "
                    "does to them, write: [items_after] = student.f.arguments_after(items)"
                )

    def _look_ahead(self, frame: FrameType, arguments: tuple[Any, ...]) -> None:
        scope = ChainMap(frame.f_locals, frame.f_globals, vars(builtins))
        for condition, names, assigned in _conditions_after(frame.f_code, frame.f_lineno):
            check = frame.f_code.co_filename, condition
            if check in self._cleared or assigned & frame.f_locals.keys():
                continue
            given = set(_changeable_parts(arguments))
            values = [scope.get(name, self) for name in names if not _is_tool(name, frame, scope)]
            others = [value for value in values if given.isdisjoint(_changeable_parts(value))]
            if len(others) == len(values):
                continue
            packed = list(map(_packed, others))
            # What is not plain data, such as `capsys` or a mock, may know more after the call.
            if not all(map(_packed, values)) or (
                FOLDERS and _READS_A_FILE.search(ast.unparse(condition))
            ):
                self._cleared.add(check)
            self._suspects.setdefault(check, []).extend(zip(others, packed))


def _is_tool(name: str, frame: FrameType, scope: Mapping[str, object]) -> bool:
    """Whether a name is a module, a global function or the reference, which no student affects."""
    value = scope.get(name)
    is_global_function = callable(value) and name not in frame.f_locals
    return name == "reference" or inspect.ismodule(value) or is_global_function


def _packed(value: object) -> bytes:
    try:
        return pack(value)
    except WireError:
        return b""


def _changeable_parts(value: Any) -> Iterator[int]:
    """The `id` of each list, dict, array and the like in a value."""
    kind = type(value)
    if kind.__hash__ is None or hasattr(kind, "shape"):
        yield id(value)
    if isinstance(value, list | tuple | dict):
        for part in value.values() if isinstance(value, dict) else value:
            yield from _changeable_parts(part)
    elif hasattr(kind, "base"):  # a slice of a NumPy array
        yield from _changeable_parts(value.base)


@functools.cache
def _conditions_after(code: CodeType, line: int) -> list[tuple[ast.expr, set[str], set[str]]]:
    """What a function checks from this line on, with the names that each check depends on.

    The second set has those that are assigned on the way, from the first.
    """
    last = max(end or 0 for _, end, _, _ in code.co_positions())
    steps = [
        node
        for node in _steps(code.co_filename)
        if line <= (node.lineno if hasattr(node, "body") else node.end_lineno or 0)
        and node.lineno <= last
    ]
    found = []
    for checker in steps:
        earlier = [node for node in reversed(steps) if node.lineno < checker.lineno]
        if any(isinstance(node, ast.ExceptHandler | ast.Match) for node in earlier):
            break  # the student's code may decide whether it is reached
        branches = [node for node in earlier if isinstance(node, ast.If | ast.While)]
        forks = [node.test for node in branches if not _conditions(node)]
        for condition in _conditions(checker):
            names = _names(ast.Tuple([condition, *forks]), ast.Load) - _names(condition, ast.Store)
            assigned: set[str] = set()
            for node in earlier:
                if bound := names & _names(node, ast.Store):
                    names, assigned = names | _names(node, ast.Load), assigned | bound
            found += [(condition, names - assigned, assigned)] * ("student" not in names)
    return found


@functools.cache
def _steps(file: str) -> list[ast.stmt | ast.ExceptHandler]:
    nodes = ast.walk(parse(Path(file)))
    steps = [node for node in nodes if isinstance(node, ast.stmt | ast.ExceptHandler)]
    return sorted(steps, key=lambda node: node.lineno)


def _conditions(node: ast.AST) -> list[ast.expr]:
    match node:
        case ast.Assert(ast.BoolOp(ast.And(), parts)):
            return parts
        case ast.Assert(test) | ast.If(test, [ast.Raise()]):
            return [test]
        case ast.If(test, [ast.Expr(ast.Call(ast.Attribute(attr="fail")))]):
            return [test]
        case ast.Expr(ast.Call(function) as call) if "assert" in ast.unparse(function):
            return [call]
    return []


@functools.cache
def _names(node: ast.AST, use: type[ast.expr_context]) -> set[str]:
    return {
        part.id for part in ast.walk(node) if isinstance(part, ast.Name) and type(part.ctx) is use
    }
