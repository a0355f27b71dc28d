"""The instructor's code as statements, and the names that they read and bind."""

import ast
import functools
import warnings
from collections.abc import Iterable

from grader.answers.statements import Broken, imported_names, split


@functools.cache
def parse(source: str) -> tuple[ast.stmt, ...]:
    """A cell's statements. One with a syntax error becomes one that raises it."""
    with warnings.catch_warnings(action="ignore"):
        return tuple(
            statement(f"raise SyntaxError({node.error.msg!r})")
            if isinstance(node, Broken)
            else node
            for node in split(source, _translate)
        )


def _translate(source: str) -> str:
    from IPython.core.inputtransformer2 import TransformerManager

    return str(TransformerManager().transform_cell(source))  # type: ignore[no-untyped-call]


def statement(source: str) -> ast.stmt:
    return ast.parse(source).body[0]


def reads(*nodes: ast.AST) -> set[str]:
    """Every name that is read, local or not."""
    names = (part for node in nodes for part in ast.walk(node) if isinstance(part, ast.Name))
    updated = (part for node in nodes for part in ast.walk(node) if isinstance(part, ast.AugAssign))
    found = {name.id for name in names if not isinstance(name.ctx, ast.Store)}
    return found | {part.target.id for part in updated if isinstance(part.target, ast.Name)}


def binds(node: ast.AST) -> set[str]:
    """The global names that a statement may bind or delete."""
    match node:
        case ast.FunctionDef(name) | ast.AsyncFunctionDef(name) | ast.ClassDef(name):
            return {name}
        case ast.Import() | ast.ImportFrom():
            return set(imported_names(node))
        case ast.Name(name, ast.Store() | ast.Del()):
            return {name}
        case ast.comprehension() | ast.Lambda():
            return set()
    return {name for child in ast.iter_child_nodes(node) for name in binds(child)}


def changes(node: ast.stmt) -> set[str]:
    """The name whose object a statement may change in place, as `items.append(1)` does."""
    match node:
        case ast.Expr(ast.Call(ast.Attribute(ast.Name(name), method))) if "assert" not in method:
            return {name}
        case ast.Assign([target]) | ast.AugAssign(target) if not isinstance(target, ast.Name):
            return reads(getattr(target, "value", ast.Pass()))
    return set()


def needs(nodes: Iterable[ast.AST]) -> set[str]:
    """The names that statements read before they bind them."""
    needed: set[str] = set()
    for node in reversed(list(nodes)):
        parts = list(ast.walk(node))
        local = {part.arg for part in parts if isinstance(part, ast.arg)}
        for part in parts:
            if isinstance(part, ast.comprehension | ast.For):
                local |= binds(part.target)
            elif isinstance(part, ast.FunctionDef):
                local = local.union(*map(binds, part.body))
        needed = (needed - binds(node)) | (reads(node) - local)
    return needed
