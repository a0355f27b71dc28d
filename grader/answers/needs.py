"""Which statements an answer needs, going by the global names that each one reads and binds."""

import ast
import dis
from collections.abc import Callable, Collection, Iterable, Iterator
from contextlib import suppress
from types import CodeType
from typing import NamedTuple

from grader.answers.statements import Broken, Statement, compiled, defined_name, imported_names

_DEFINITIONS = (ast.FunctionDef, ast.AsyncFunctionDef, ast.ClassDef)


class Usage(NamedTuple):
    reads: set[str]
    binds: set[str]
    changes: set[str]  # as `table[key] = 1` and `table.clear()` do, also inside a function


class Needs:
    """Say `merge` reads `TABLE`, which a loop fills. Then it needs all three statements."""

    def __init__(self, statements: Iterable[Statement], is_stub: Callable[[ast.stmt], bool]):
        self._usage = {statement: _usage(statement.node) for statement in statements}
        replaced: set[str | None] = set()
        for statement, usage in reversed(list(self._usage.items())):
            node = statement.node
            if isinstance(node, (*_DEFINITIONS, Broken)) and defined_name(node) in replaced:
                del self._usage[statement]  # a draft, which nothing ran before the final version
            elif not isinstance(node, _DEFINITIONS):
                replaced -= usage.reads
            elif not (is_stub(node) or hasattr(node, "only_fills_a_gap")):
                replaced.add(node.name)
        self._spread_changes()

    def _spread_changes(self) -> None:
        """A statement also binds what it changes, itself or through a function that it calls."""
        functions: dict[str, set[str]] = {}
        modules: set[str] = set()
        for (_, _, node), usage in self._usage.items():
            modules.update(imported_names(node))
            if isinstance(node, _DEFINITIONS):
                functions[node.name] = usage.changes
                changed, called = set[str](), _names(ast.Tuple(node.decorator_list))
            else:
                changed, called = set(usage.changes), usage.reads
            changed.update(*(functions.get(name, ()) for name in called))
            match node:
                case ast.Expr(ast.Call(ast.Name(name), arguments)) if name in functions:
                    given = {part.id for part in arguments if isinstance(part, ast.Name)}
                    changed |= given - functions.keys()  # `fill(table)`
            usage.binds.update(changed - modules)

    def of(self, names: Iterable[str]) -> dict[Statement, Usage]:
        """The statements that these names depend on, in the notebook's order."""
        wanted = {"*", *names}  # `from helpers import *` may bind any name
        while True:
            needed = {key: usage for key, usage in self._usage.items() if usage.binds & wanted}
            if not (more := {name for usage in needed.values() for name in usage.reads} - wanted):
                return needed
            wanted |= more

    def blame(
        self, names: Iterable[str], undefined: str, skipped: Collection[Statement]
    ) -> Statement | None:
        """The skipped statement that explains why `names` fail a test, if there is one.

        If the test met an `undefined` name, look for the statement that should have bound it.
        Otherwise look for a name that kept an earlier value, such as a draft or an empty table.
        """
        suspects = {undefined}
        has_value: set[str] = set()
        for statement, usage in {} if undefined else self.of(names).items():
            if hasattr(statement.node, "only_fills_a_gap"):
                continue
            if statement in skipped:
                suspects |= usage.binds & has_value
            else:
                suspects -= usage.binds
                has_value |= usage.binds
        culprits = [
            key for key in skipped if key in self._usage and self._usage[key].binds & suspects
        ]
        return culprits[-1] if culprits else None


def _usage(node: ast.stmt) -> Usage:
    usage = Usage(set(), {*filter(None, [defined_name(node)]), *imported_names(node)}, set())
    with suppress(SyntaxError, TypeError, RecursionError):  # it cannot run, so it needs nothing
        top = compiled(node, "")
        for code in _with_nested(top):
            for step in dis.get_instructions(code):
                if step.opname in ("LOAD_GLOBAL", "LOAD_NAME"):
                    usage.reads.add(step.argval)
                elif step.opname == "STORE_GLOBAL":
                    usage.changes.add(step.argval)
                elif step.opname == "STORE_NAME" and code is top:
                    usage.binds.add(step.argval)
    for part in ast.walk(node):
        match part:
            case ast.For(target=target) | ast.withitem(optional_vars=ast.expr() as target):
                if not isinstance(node, _DEFINITIONS):  # `for merge in merges`, `with ... as file`
                    usage.binds.difference_update(_names(target))
            case ast.Subscript(ctx=ast.Store()) | ast.Attribute(ctx=ast.Store()):
                usage.changes.update(_names(part.value) & usage.reads)
            case ast.Expr(
                ast.Call(ast.Attribute(value=owner)) | ast.Call(ast.Name("setattr"), [owner, *_])
            ):
                usage.changes.update(_names(owner) & usage.reads)
    return usage


def _names(node: ast.expr) -> set[str]:
    return {part.id for part in ast.walk(node) if isinstance(part, ast.Name)}


def _with_nested(code: CodeType) -> Iterator[CodeType]:
    yield code
    for constant in code.co_consts:
        if isinstance(constant, CodeType):
            yield from _with_nested(constant)
