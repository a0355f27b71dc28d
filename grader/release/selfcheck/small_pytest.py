"""Stands in for pytest: as much of it as a visible test may use."""

import builtins
import os
import pkgutil
import re
from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager
from pathlib import Path
from types import SimpleNamespace
from typing import Any


class param:
    def __init__(self, *values: object, id: object = None) -> None:
        self.values = values


def _parametrize(names: Any, rows: Any, ids: object = None) -> Callable[[Any], Any]:
    single = isinstance(names, str) and "," not in names
    names = names.replace(",", " ").split() if isinstance(names, str) else names
    values = [row.values if isinstance(row, param) else [row] if single else row for row in rows]

    def add_cases(test: Any) -> Any:
        earlier = getattr(test, "cases", [{}])
        test.cases = [case | dict(zip(names, row)) for case in earlier for row in values]
        return test

    return add_cases


mark = SimpleNamespace(points=lambda _: lambda test: test, parametrize=_parametrize)


def fixture(function: Any = None) -> Any:
    if function:
        function.is_fixture = True
    return function or fixture


class MonkeyPatch(ExitStack):
    def setattr(self, *arguments: Any) -> None:
        """`setattr(builtins, "input", value)`, or `setattr("builtins.input", value)`."""
        if len(arguments) == 2:
            module, _, name = arguments[0].rpartition(".")
            arguments = pkgutil.resolve_name(module), name, arguments[1]
        owner, name, value = arguments
        self.callback(setattr, owner, name, getattr(owner, name))
        setattr(owner, name, value)

    def chdir(self, folder: Any) -> None:
        self.callback(os.chdir, Path.cwd())
        os.chdir(folder)


@contextmanager
def raises(kind: Any, match: str = "") -> Iterator[SimpleNamespace]:
    caught = SimpleNamespace()
    try:
        yield caught
    except kind as error:
        caught.value, caught.type = error, type(error)
        assert re.search(match, str(error)), f"Its error says {str(error)!r}, without {match!r}."
    else:
        names = " or ".join(one.__name__ for one in (kind if isinstance(kind, tuple) else [kind]))
        raise AssertionError(f"It should have raised {names}.")


class approx:
    __array_ufunc__ = None  # makes NumPy leave `array == approx(...)` to this class

    def __init__(self, expected: Any, rel: Any = None, abs: Any = None, nan_ok: bool = False):
        self.expected, self.nan_ok = expected, nan_ok
        self.rel = rel if rel is not None else 1e-6 if abs is None else 0
        self.abs = 1e-12 if abs is None else abs

    def __eq__(self, actual: object) -> bool:
        return self._close(actual, self.expected)

    def _close(self, actual: Any, expected: Any) -> bool:
        if hasattr(type(expected), "tolist"):
            expected = expected.tolist()
        is_array = hasattr(type(actual), "tolist")
        actual = actual.tolist() if is_array else actual
        if isinstance(expected, dict):
            same_keys = isinstance(actual, dict) and actual.keys() == expected.keys()
            return same_keys and all(self._close(actual[key], expected[key]) for key in expected)
        if isinstance(expected, list | tuple):
            same_length = isinstance(actual, list | tuple) and len(actual) == len(expected)
            return same_length and all(map(self._close, actual, expected))
        if is_array and isinstance(actual, list):
            return all(self._close(item, expected) for item in actual)
        if isinstance(expected, bool):
            return actual is expected
        if actual == expected or not {type(actual), type(expected)} <= {int, float, complex}:
            return bool(actual == expected)
        if expected != expected:
            return self.nan_ok and actual != actual
        size, gap = builtins.abs(expected), builtins.abs(actual - expected)
        return bool(gap <= max(self.rel * size, self.abs) < float("inf"))
