"""Which values count as plain data, and so can be copied between a test and a student's code.

Numbers, strings, bytes, lists and dicts travel as they are. Each other type travels as a list
that starts with a `Tag`: the tuple `(1, 2)` is `[TUPLE, 1, 2]`.
"""

import enum
import re
import sys
from collections import Counter
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from typing import Any, NoReturn

from grader.protocol.copies import build, take_apart

MOST_COLLISIONS = 64  # keys with one hash, in one dict or set
TOO_DEEP = "it contains itself, or is nested too deeply"

_BASES: tuple[type, ...] = (list, int, float, str, bytes)
_DTYPE = r"[<>|]([biufcSU][1-9]\d*|[mM]8(\[\w+\])?)"  # never an array of pointers
Numbering = Callable[[Any], int]  # gives a number to an object that is not plain data
HandleMaker = Callable[[int, str], object]  # from such a number, and the name of the object's type


class WireError(Exception):
    """A value that cannot be sent, or bytes that are not a value."""


class Tag(enum.IntEnum):
    TUPLE = 0
    SET = 1
    FROZENSET = 2
    BIG_INT = 3
    COMPLEX = 4
    ARRAY = 5
    HANDLE = 6
    COPY = 7
    GIVEN = 8


_TUPLE = Tag.TUPLE  # by far the most common, and an enum's attributes are slow to read


@dataclass(frozen=True)
class Given:
    """An argument that is no data, such as a function. protocol/stage.py makes it real."""

    kind: str
    label: str  # what a report shows
    content: Any = None

    def __repr__(self) -> str:
        return self.label


def refuse(value: object, *_: object) -> NoReturn:
    """The `Numbering` and `HandleMaker` of a message that may hold only plain data."""
    raise WireError(f"{type(value).__name__} is not plain data")


def simplify(marks: Sequence[object], number: Numbering, value: Any) -> object:
    """One level of `value` in the types that travel. `marks` has the form of each `Tag`."""
    if isinstance(value, tuple):
        return [marks[_TUPLE], *value]
    if isinstance(value, dict):
        return dict(value)
    if isinstance(value, set | frozenset):
        return [marks[Tag.SET if isinstance(value, set) else Tag.FROZENSET], *value]
    if isinstance(value, int) and not -(2**63) <= value < 2**64:
        return [marks[Tag.BIG_INT], hex(value)]
    if isinstance(value, complex):
        return [marks[Tag.COMPLEX], value.real, value.imag]
    for base in _BASES:
        if isinstance(value, base):
            return base(value)
    if parts := take_apart(value):
        return [marks[Tag.COPY], *parts]
    if isinstance(value, Given):
        return [marks[Tag.GIVEN], value.kind, value.label, value.content]
    if isinstance(value, Mapping) and type(value).__module__ in sys.stdlib_module_names:
        return dict(value)
    if numpy := sys.modules.get("numpy"):
        if isinstance(value, numpy.number | numpy.bool_):
            return value.item()
        if isinstance(value, numpy.ndarray) and value.dtype.kind in "biufcSUmM":
            return [marks[Tag.ARRAY], value.dtype.str, list(value.shape), value.tobytes()]
    return [marks[Tag.HANDLE], number(value), type(value).__name__]


def restore(handle: HandleMaker, items: list[Any]) -> object:
    """The reverse of `simplify`, for a list whose items are restored already."""
    if not items or type(tag := items[0]) is not Tag:
        return items
    if tag is _TUPLE:
        return tuple(items[1:])
    match items:
        case [Tag.SET | Tag.FROZENSET, *members]:
            refuse_collisions(members)
            return set(members) if tag is Tag.SET else frozenset(members)
        case [Tag.BIG_INT, str(digits)]:
            return int(digits, 16)
        case [Tag.COMPLEX, float(real), float(imaginary)]:
            return complex(real, imaginary)
        case [Tag.ARRAY, str(dtype), list(shape), bytes(content)]:
            import numpy

            if re.fullmatch(_DTYPE, dtype):
                return numpy.frombuffer(content, dtype).reshape(shape).copy()
        case [Tag.COPY, str(name), *parts]:
            return build(name, *parts)
        case [Tag.GIVEN, str(kind), str(label), content]:
            return Given(kind, label, content)
        case [Tag.HANDLE, int(number), str(type_name)]:
            return handle(number, type_name)
    raise WireError(f"malformed {tag.name}")


def refuse_collisions(keys: list[Any]) -> None:
    """Keys that were picked to share one hash would take quadratic time to store."""
    if len(keys) > MOST_COLLISIONS and max(Counter(map(hash, keys)).values()) > MOST_COLLISIONS:
        raise WireError("too many keys with one hash")
