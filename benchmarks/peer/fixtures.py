"""What the course's tests need in order to run in a student's kernel, as the peers run tests.

The tests import this in place of pytest, which would cost every kernel time to load.
"""

import importlib
import inspect
import os
import pickle
from collections.abc import Callable
from functools import cache
from types import SimpleNamespace
from typing import Any


def run(module: str, name: str, notebook: dict[str, Any]) -> None:
    """Run one test on the names in `notebook`, and raise if it fails."""
    seed = _set_up_hypothesis() if module.startswith("hidden") else None
    test = getattr(importlib.import_module(module), name)
    if seed and hasattr(test, "hypothesis"):
        test = seed(test)
    fixtures: dict[str, object] = {"student": Student(notebook)}
    if "reference" in inspect.signature(test).parameters:
        fixtures["reference"] = importlib.import_module("reference")
    for case in getattr(test, "cases", [{}]):
        test(**fixtures, **case)


@cache
def _set_up_hypothesis() -> Callable[[Any], Any]:
    """The peers stop at the first failing example: only our grader pays for shrinking it."""
    from hypothesis import HealthCheck, Phase, seed, settings

    settings.register_profile(
        "benchmark",
        phases=[Phase.explicit, Phase.generate],
        report_multiple_bugs=False,
        suppress_health_check=list(HealthCheck),
        deadline=None,
    )
    settings.load_profile("benchmark")
    return seed(int(os.environ["COURSE_SEED"]))


class Student:
    """The notebook's functions. Each call gets a copy of its arguments, as the tests assume."""

    def __init__(self, notebook: dict[str, Any]) -> None:
        self.notebook = notebook

    def __getattr__(self, name: str) -> "Function":
        if name not in self.notebook:
            raise AttributeError(name)
        return Function(self.notebook[name])


class Function:
    def __init__(self, function: Callable[..., object]) -> None:
        self.function = function

    def __call__(self, *arguments: object) -> object:
        return self.function(*pickle.loads(pickle.dumps(arguments)))

    def arguments_after(self, *arguments: object) -> tuple[object, ...]:
        copies: tuple[object, ...] = pickle.loads(pickle.dumps(arguments))
        self.function(*copies)
        return copies

    def watch(self, *arguments: object) -> "Watched":
        copies = pickle.loads(pickle.dumps(arguments))
        result = self.function(*copies)
        return Watched(result, any(result is each for each in copies if type(each) in (list, dict)))


class Watched:
    def __init__(self, result: object, is_argument: bool) -> None:
        self._result, self.is_argument = result, is_argument

    @property
    def value(self) -> object:
        return pickle.loads(pickle.dumps(self._result))


def _parametrize(names: str | tuple[str, ...], rows: list[Any]) -> Callable[[Any], Any]:
    keys = names.replace(",", " ").split() if isinstance(names, str) else names
    if isinstance(names, str) and len(keys) == 1:
        rows = [(row,) for row in rows]

    def add_cases(test: Any) -> Any:
        earlier = getattr(test, "cases", [{}])
        test.cases = [case | dict(zip(keys, row)) for case in earlier for row in rows]
        return test

    return add_cases


mark = SimpleNamespace(points=lambda points: lambda test: test, parametrize=_parametrize)
