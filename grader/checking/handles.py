"""A student's object, as a test holds it."""

import contextlib
from collections.abc import Callable, Iterator
from pathlib import PurePath
from typing import Any

from grader.checking.values import printable
from grader.protocol.callee import describe_error
from grader.protocol.messages import Call, Operate, Read
from grader.protocol.operations import (
    ARITHMETIC,
    BUILT_IN,
    COMPARISONS,
    IN_PLACE,
    MOST_ITEMS,
    OTHER_SYNTAX,
    operation,
)
from grader.protocol.stops import Stop, Stopped

__tracebackhide__ = True  # plain pytest leaves this module's frames out of a failure

BATCH = 1000  # items come one by one, as a test of laziness needs, and after so many, in batches
_PLAIN = {type(None), bool, int, float, str, bytes, list, tuple, set, frozenset, dict}


class Handle:
    """An object that stays on the other side, and is asked to do what the test does to this."""

    _number: int
    _link: Any
    _type_name: str
    _origin: bytes  # the request that made it
    _server: int  # in which it lives

    def __init__(
        self, number: int, link: Any = None, kind: str = "", origin: bytes = b"", server: int = 0
    ) -> None:
        vars(self).update(_number=number, _link=link, _type_name=kind)
        vars(self).update(_origin=origin, _server=server)

    def __getattr__(self, name: str) -> Any:
        if name.startswith(("__array", "__attrs", "__pytest", "_pytest", "__dataclass")):
            raise AttributeError(name)  # pytest and NumPy look for these on anything
        return self._link.ask(Read(self, name))

    def __setattr__(self, name: str, value: object) -> None:
        self._operate("setattr", self, name, value)

    def __call__(self, /, *arguments: Any, **keywords: Any) -> Any:
        return self._link.ask(Call(self, list(arguments), keywords))

    def __len__(self) -> int:
        return int(self._if_able("len"))

    def __next__(self) -> Any:
        return self._operate("next", self)

    def __iter__(self) -> Iterator[Any]:
        items, taken = self._if_able("iter"), 0
        self._link.recent.pop()
        while taken <= MOST_ITEMS:
            count = 1 if taken < BATCH else BATCH
            yield from (batch := self._aside("take", items, count))
            if len(batch) < count:
                return
            taken += count
        raise Stopped(Stop.UNSENDABLE, f"it has over {MOST_ITEMS:,} items")

    def __contains__(self, item: object) -> bool:
        if self._link.may_operate("contains", self, item):
            return bool(self._operate("contains", self, item))
        return item in iter(self)

    def __enter__(self) -> Any:
        return self._operate("enter", self)

    def __exit__(self, _: object, error: BaseException | None, trace: Any) -> bool:
        """It can swallow only what the reference swallows here, and so never a failed `assert`."""
        if error is None:
            self._aside("exit", self, None)
        elif isinstance(error, AssertionError):  # its message may hold the expected value
            with contextlib.suppress(Exception):
                self._aside("exit", self, ("AssertionError", ""))
        elif isinstance(error, Exception):
            original = vars(error).get("_original")
            is_own = isinstance(original, Handle) and original._link is self._link
            swallows = self._aside("exit", self, original if is_own else describe_error(error)[:2])
            return swallows is True and self._link.may_operate(f"swallow at {trace.tb_lineno}")
        return False

    def __hash__(self) -> int:
        return int(self._aside("hash", self)) if self._link else self._number

    def __repr__(self) -> str:
        with contextlib.suppress(Exception, Stopped):
            text = self._link.ask(Operate("repr", [self], {}), is_recorded=False)
            if type(text) is str and " at 0x" not in text:
                return text
        return f"<{printable(self._type_name, 80)} object>"

    def _operate(self, name: str, *operands: object) -> Any:
        return self._link.ask(Operate(name, list(operands), {}))

    def _if_able(self, name: str) -> Any:
        """If the object is no container, a report blames the call that returned it."""
        try:
            return self._operate(name, self)
        except TypeError:
            self._link.recent.pop()
            raise

    def _aside(self, name: str, *operands: object) -> Any:
        """An operation that a report mentions only if it fails."""
        result = self._operate(name, *operands)
        self._link.recent.pop()
        return result

    def _compare(self, name: str, other: Any) -> Any:
        """No value of the test's or the reference's is sent to be found equal, less or greater."""
        if isinstance(other, Handle) and other._link is self._link:
            return self._aside("compare", self, name, other)
        if isinstance(other, Handle):
            mine, theirs = (side._aside("fields", side) for side in (self, other))
            return operation(name)(mine, theirs) if mine and theirs else NotImplemented
        found = self._compare_copy(name, other)
        if name in ("eq", "ne") and type(other) in _PLAIN and (name == "ne" or found):
            # The class has a say too: a `Vector(1, 2)` need not equal `(1, 2)`. For `==` it is sent
            # only what it is known to hold.
            is_equal = bool(self._aside("compare", self, name, other)) == (name == "eq")
            if is_equal and found and name == "ne":
                raise AssertionError(f"your {self._type_name:.80} claims to equal what it does not")
            return is_equal == (name == "eq")
        return found

    def _compare_copy(self, name: str, other: Any) -> Any:
        compare = operation(name)
        match self._aside("copy", self), other:
            case [copy], PurePath():
                return compare(copy, {"path": str(other)})
            case [list(copy)], tuple():
                return compare(tuple(copy), other)
            case [copy], _ if not isinstance(copy, Handle):
                return compare(copy, other)
        return {"eq": False, "ne": True}.get(name, NotImplemented)


def _forward(name: str) -> Callable[..., Any]:
    return lambda self, *others: self._operate(name, self, *others)


def _arithmetic(name: str, is_reflected: bool = False) -> Callable[..., Any]:
    def method(self: Handle, other: object) -> Any:
        operands = (other, self) if is_reflected else (self, other)
        is_allowed = self._link.may_operate(name, *operands)
        return self._operate(name, *operands) if is_allowed else NotImplemented

    return method


def _comparison(name: str) -> Callable[..., Any]:
    return lambda self, other: self._compare(name, other)


_METHODS = {name: _forward(name) for name in [*BUILT_IN, *OTHER_SYNTAX]}
_METHODS |= {name: _arithmetic(name) for name in ARITHMETIC | IN_PLACE}
_METHODS |= {f"r{name}": _arithmetic(name, is_reflected=True) for name in ARITHMETIC}
_METHODS |= {name: _comparison(name) for name in COMPARISONS}
for _name, _method in _METHODS.items():
    setattr(Handle, f"__{_name}__", _method)
