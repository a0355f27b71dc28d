"""A place in a student's function, with its source and the values that its variables had there."""

import ast
import linecache
from collections.abc import Mapping
from contextlib import suppress
from itertools import islice
from types import CodeType
from typing import Any, NamedTuple

from grader.answers.statements import split

UNKNOWN: Any = object()  # the value of an expression that cannot safely be evaluated again
MOST_QUOTED = 60  # characters


class Moment(NamedTuple):
    """What the watcher keeps of a frame."""

    code: CodeType
    offset: int  # of the instruction that was running
    variables: dict[str, Any]
    outside: dict[str, Any]  # the globals


class Scene:
    """`node` was running, within `function`. `ran` has the step at which each line last ran."""

    def __init__(self, moment: Moment, ran: Mapping[tuple[CodeType, int], int]) -> None:
        file = moment.code.co_filename
        self.variables, self.outside = moment.variables, moment.outside
        by_step = sorted(ran, key=ran.__getitem__)
        self.ran = {line: ran[code, line] for code, line in by_step if code.co_filename == file}
        span = next(islice(moment.code.co_positions(), moment.offset // 2, None))
        statements = split("".join(linecache.getlines(file)))
        nodes = [node for statement in statements for node in ast.walk(statement)]
        self.parents = {child: node for node in nodes for child in ast.iter_child_nodes(node)}
        self.node = next((node for node in reversed(nodes) if _span(node) == span), None)
        self.line = span[0] or 0
        functions = [node for node in nodes if isinstance(node, ast.FunctionDef)]
        self.function = [one for one in functions if self.line in _lines_of(one)][-1]

    def value(self, node: ast.expr) -> Any:
        calls = (part.func for part in ast.walk(node) if isinstance(part, ast.Call))
        if all(getattr(called, "id", "") == "len" for called in calls):
            with suppress(Exception):
                return eval(ast.unparse(node), self.outside | self.variables)
        return UNKNOWN

    def stores(self, name: str) -> list[ast.Name]:
        """Where the function assigns to a variable."""
        return [
            node
            for node in ast.walk(self.function)
            if isinstance(node, ast.Name) and node.id == name and type(node.ctx) is ast.Store
        ]

    def describe(self, node: ast.expr) -> str:
        """Such as "`pair` is a list (from `ids[i:i + 2]`)". It needs a known value."""
        if (value := self.value(node)) is UNKNOWN:
            raise LookupError(node)
        stores = [store for store in self.stores(getattr(node, "id", "")) if self._is_past(store)]
        latest = max(stores, key=lambda store: self.ran[store.lineno], default=node)
        origin = ""
        match self.parents[latest] if stores else None:
            case ast.Assign(value=source) | ast.AnnAssign(value=ast.expr() as source):
                origin = f" (from {quote(source)})"
            case ast.For(iter=source) | ast.comprehension(iter=source):
                origin = f" (an item of {quote(source)})"
        return f"{quote(node)} is {a_kind(value)}{origin}"

    def _is_past(self, store: ast.Name) -> bool:
        is_loop = isinstance(self.parents[store], ast.For | ast.comprehension)
        return store.lineno in self.ran and (is_loop or store.lineno != self.line)


def quote(code: ast.AST | str) -> str:
    """The first line of a piece of code, in backticks."""
    code = (code if isinstance(code, str) else ast.unparse(code)).strip().partition("\n")[0]
    return f"`{code[:MOST_QUOTED]}{'…' * (len(code) > MOST_QUOTED)}`"


def a_kind(value: object) -> str:
    """Such as "a list", "an int" or "None"."""
    name = "function" if callable(value) else type(value).__name__
    return {"NoneType": "None", "bytes": "bytes"}.get(name, f"a{'n' * (name[0] in 'aeio')} {name}")


def _span(node: ast.AST) -> tuple[int, ...]:
    fields = ("lineno", "end_lineno", "col_offset", "end_col_offset")
    return tuple(getattr(node, field, -1) for field in fields)


def _lines_of(function: ast.FunctionDef) -> range:
    return range(_span((*function.decorator_list, function)[0])[0], _span(function)[1] + 1)
