"""Small mends that save a right function from something that it does not need."""

import ast
import builtins
import copy
from collections.abc import Iterable
from typing import Any


def one_import_each(node: ast.stmt) -> list[ast.stmt]:
    """`import numpy, math` as two statements, so that one can fail without the other."""
    if not isinstance(node, ast.Import | ast.ImportFrom) or len(node.names) == 1:
        return [node]
    parts: list[ast.stmt] = []
    for alias in node.names:
        part = copy.copy(node)
        part.names = [alias]
        parts.append(ast.copy_location(part, alias))
    return parts


def without_unknown_names(node: ast.stmt, namespace: dict[str, Any]) -> ast.stmt:
    """A function, less the decorators and defaults that need what could not be loaded."""
    if not isinstance(node, ast.FunctionDef):
        return node

    def is_known(part: ast.expr) -> bool:
        names = {it.id for it in ast.walk(part) if isinstance(it, ast.Name)}
        return names <= namespace.keys() | vars(builtins).keys()

    node.decorator_list = list(filter(is_known, node.decorator_list))
    node.args.defaults = [it if is_known(it) else ast.Constant(None) for it in node.args.defaults]
    return ast.fix_missing_locations(node)


def restore_builtins(namespace: dict[str, Any], definitions: Iterable[ast.stmt]) -> None:
    """Undo a stray `list = [1, 2]` or `max = 0` where a function calls that built-in."""
    shared = namespace.keys() & vars(builtins).keys()
    shadows = {name for name in shared if not callable(namespace[name]) and name[:1] != "_"}
    for node in (part for it in definitions if shadows for part in ast.walk(it)):
        match node:
            case ast.Call(func=ast.Name(id=name)) if name in shadows:
                namespace.pop(name, None)
