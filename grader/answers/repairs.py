"""Small repairs, so that a right function does not fail for something that it does not need."""

import ast
import builtins
import copy
from collections.abc import Iterable
from typing import Any


def separate_imports(node: ast.stmt) -> list[ast.stmt]:
    """A statement in steps, so that one import can fail without the others.

    `import numpy, math` is two steps. A `try` is followed by each import in it, as a spare.
    """
    if isinstance(node, ast.Try):
        imports = [part for part in node.body if isinstance(part, ast.Import | ast.ImportFrom)]
        spares = [copy.copy(step) for part in imports for step in separate_imports(part)]
        for spare in spares:
            vars(spare)["only_fills_a_gap"] = True
        return [node, *spares]
    if not isinstance(node, ast.Import | ast.ImportFrom) or len(node.names) == 1:
        return [node]
    parts: list[ast.stmt] = []
    for alias in node.names:
        part = copy.copy(node)
        part.names = [alias]
        parts.append(ast.copy_location(part, alias))
    return parts


def drop_unknown_names(node: ast.stmt, namespace: dict[str, Any]) -> None:
    """Remove a function's decorators and defaults that use an undefined name, such as `@njit`."""
    if not isinstance(node, ast.FunctionDef):
        return

    def is_known(part: ast.expr) -> bool:
        names = {name.id for name in ast.walk(part) if isinstance(name, ast.Name)}
        return names <= namespace.keys() | vars(builtins).keys()

    node.decorator_list = list(filter(is_known, node.decorator_list))
    defaults = node.args.defaults
    defaults[:] = [default if is_known(default) else ast.Constant(None) for default in defaults]
    ast.fix_missing_locations(node)


def restore_builtins(namespace: dict[str, Any], definitions: Iterable[ast.stmt]) -> None:
    """Remove a stray `list = [1, 2]` or `max = 0`, if a function calls that built-in."""
    shared = namespace.keys() & vars(builtins).keys()
    shadows = {name for name in shared if not callable(namespace[name]) and name[:1] != "_"}
    nodes = (node for definition in definitions if shadows for node in ast.walk(definition))
    called = {getattr(node.func, "id", "") for node in nodes if isinstance(node, ast.Call)}
    for name in shadows & called:
        del namespace[name]
