"""What a test can do to a student's object, other than read its attributes and call it."""

import builtins
import contextlib
import inspect
import itertools
import operator
from collections.abc import Callable, Iterable, Mapping, Set
from pathlib import PurePath
from typing import Any

MOST_ITEMS = 2_000_000  # that a test takes from one object, which may be endless

# Each is named as its special method is: "add" for `__add__`.
ARITHMETIC = {"add": "+", "sub": "-", "mul": "*", "truediv": "/", "floordiv": "//", "mod": "%"}
ARITHMETIC |= {"pow": "**", "matmul": "@", "and": "&", "or": "|", "xor": "^"}
ARITHMETIC |= {"lshift": "<<", "rshift": ">>"}
IN_PLACE = {f"i{name}": f"{sign}=" for name, sign in ARITHMETIC.items()}
COMPARISONS = {"eq": "==", "ne": "!=", "lt": "<", "le": "<=", "gt": ">", "ge": ">="}
BUILT_IN = ["str", "format", "bool", "int", "float", "abs", "round", "reversed"]
OTHER_SYNTAX = {"neg": "-{}", "pos": "+{}", "invert": "~{}", "getitem": "{}[{}]"}
OTHER_SYNTAX |= {"setitem": "{}[{}] = {}", "delitem": "del {}[{}]"}


def operation(name: str) -> Callable[..., Any]:
    """The function that performs an operation: `operator.add` for "add", `len` for "len"."""
    own: dict[str, Any] = {"copy": _copy, "fields": _fields, "take": _take, "compare": _compare}
    own |= {"enter": _enter, "exit": _exit}
    function: Callable[..., Any] = (
        own.get(name) or vars(operator).get(f"__{name}__") or getattr(builtins, name)
    )
    return function


def _take(items: Iterable[object], count: int) -> list[object]:
    return list(itertools.islice(items, count))


def _enter(manager: Any) -> object:
    if not (hasattr(type(manager), "__enter__") and hasattr(type(manager), "__exit__")):
        raise TypeError(f"{type(manager).__name__} does not support `with`")
    return manager.__enter__()


def _exit(manager: Any, error: Any) -> bool:
    """`error` is None, an exception, or the name of a built-in one and a message."""
    if isinstance(error, tuple):
        kind, message = getattr(builtins, error[0]), error[1]
        error = kind.__new__(kind)
        error.args = (message,)
    return bool(manager.__exit__(None if error is None else type(error), error, None))


def _compare(first: object, name: str, second: object) -> object:
    _require_discernment(first)
    _require_discernment(second)
    return operation(name)(first, second)


def _copy(value: Any) -> list[Any]:
    """A list of the plain value that an object stands for. It is empty if there is none."""
    _require_discernment(value)
    if inspect.getattr_static(type(value), "__eq__") is object.__eq__:
        return []
    if isinstance(value, PurePath):
        return [{"path": str(value)}]
    if isinstance(value, Mapping | Set):
        return [dict(value) if isinstance(value, Mapping) else set(value)]
    if isinstance(value, Iterable):
        return [_take(value, MOST_ITEMS)]
    return [kind(value) for kind in (float, int) if hasattr(value, f"__{kind.__name__}__")][:1]


def _fields(value: object) -> dict[str, object]:
    return {name: getattr(value, name) for name in _field_names(value) if name[0] != "_"}


def _field_names(value: object) -> list[str]:
    slots = inspect.getmembers(type(value), inspect.ismemberdescriptor)
    return [*getattr(value, "__dict__", ()), *(name for name, _ in slots if hasattr(value, name))]


def _require_discernment(value: object) -> None:
    """Refuse an object that equals a stranger, or a twin with nothing but strangers in it."""
    decoys = [object()]
    with contextlib.suppress(Exception):  # a built-in type has no twin
        twin = object.__new__(type(value))
        for name in (names := _field_names(value)):
            object.__setattr__(twin, name, object())
        decoys += [twin] if names else []
    for decoy in decoys:
        try:
            is_equal = (value == decoy) is True
        except Exception:
            continue
        if is_equal:
            raise AssertionError(f"your {type(value).__name__} claims to equal what it does not")
