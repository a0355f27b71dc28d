"""The values that the judge can work out for itself, since no student has a say in them."""

import ast
import builtins
import contextlib
import re
import sys
import warnings
from collections.abc import Hashable, Iterable, Iterator
from typing import Any

from grader.judge.notebooks.code import binds, needs, reads
from grader.protocol.plain import WireError
from grader.protocol.printed import is_true
from grader.protocol.wire import pack

_MODULES = {"math", "cmath", "numpy", "pandas", "nose", "pytest", "collections", "itertools"}
_BUILT_INS = """abs all any bool chr complex dict divmod enumerate float frozenset int isinstance
len list map max min ord pow range repr reversed round set sorted str sum tuple zip"""
# What depends on chance, the clock or a file, or has an effect that the notebook could see.
_IMPURE = re.compile(
    r"rand|sample|empty|now|today|load|read|from(file|txt)|save|to_?(csv|file)|set_|seterr|plot"
    r"|raises|warns"
)


class Known:
    """Names and their values, as a test would have them in any right notebook."""

    def __init__(self, values: dict[str, Any]) -> None:
        self.values = values

    @classmethod
    def in_notebook(cls, statements: Iterable[ast.stmt]) -> "Known":
        """The built-ins and the libraries, except for names that the notebook binds otherwise."""
        known = cls({name: getattr(builtins, name) for name in _BUILT_INS.split()})
        known.values |= {"__builtins__": vars(builtins), "__is_true__": is_true}
        taken: set[str] = set()
        for node in statements:
            if not (isinstance(node, ast.Import | ast.ImportFrom) and known.learn(node)):
                taken |= binds(node)
        known.forget(taken)
        return known

    def has(self, node: ast.AST) -> bool:
        """Whether this code uses only what is known, and gives the same result every time."""
        parts = list(ast.walk(node))
        if any(isinstance(part, ast.Import | ast.ImportFrom | ast.Global) for part in parts):
            return False
        words = (part.attr for part in parts if isinstance(part, ast.Attribute))
        return needs([node]) <= self.values.keys() and not any(map(_IMPURE.search, words))

    def value(self, node: ast.expr) -> Any:
        with warnings.catch_warnings(action="ignore"):
            return eval(ast.unparse(node), self.values)

    def learn(self, node: ast.stmt) -> bool:
        """Run a statement here, if it only binds names to what is known. Returns whether it did."""
        impure: list[str] = []
        match node:
            case ast.Import(aliases):
                is_known = all(map(_is_pure, (alias.name for alias in aliases)))
            case ast.ImportFrom(module, aliases):
                is_known = _is_pure(str(module))
                impure = [each.asname or "" for each in aliases if _IMPURE.search(each.name)]
            case ast.Assign([ast.Name() | ast.Tuple()]) | ast.FunctionDef():
                is_known = self.has(node)
            case _:
                is_known = False
        with contextlib.suppress(Exception), warnings.catch_warnings(action="ignore"):
            if is_known:
                exec(ast.unparse(node), self.values)
                self.forget([*impure, *filter(_IMPURE.search, self.values)])
                return True
        return False

    def lend(self, *nodes: ast.AST) -> None:
        """This code runs in the kernel, where it may change any list or array that it names."""
        for name in reads(*nodes) & self.values.keys():
            if not _is_unchangeable(self.values[name]):
                del self.values[name]

    def forget(self, names: Iterable[str]) -> None:
        for name in names:
            self.values.pop(name, None)


def is_inert(value: Any) -> bool:
    """Whether comparing with this value, or by it, leaves everything as it was."""
    if callable(value):
        module = sys.modules.get(str(getattr(value, "__module__", "")))
        return module is not None and any(value is member for member in vars(module).values())
    with contextlib.suppress(WireError):
        return bool(pack(value))
    return False


def _is_unchangeable(value: object) -> bool:
    if isinstance(value, tuple):
        return all(map(_is_unchangeable, value))
    return isinstance(value, Hashable) and not isinstance(value, Iterator)


def _is_pure(module: str) -> bool:
    return module.partition(".")[0] in _MODULES and not _IMPURE.search(module)
