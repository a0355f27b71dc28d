"""The fixtures `student` and `reference`: attributes and calls, turned into requests."""

import time
from collections import deque
from collections.abc import Callable
from dataclasses import dataclass
from typing import Any, NoReturn

from grader.course.stubs import Stub
from grader.protocol.callee import rebuild
from grader.protocol.wire import WireError, pack, unpack
from grader.result import printable
from grader.sandbox.process import GARBLED, TOO_SLOW, Stopped

__tracebackhide__ = True  # from a failure under plain pytest


class Missing(BaseException):
    """The student has no such function, or it takes other arguments."""


@dataclass
class Exchange:
    """One request and what came of it. The bytes are kept, since a test may change the values."""

    request: bytes
    reply: bytes = b""
    outcome: object = None  # the value or the exception, as the test received it


class Link:
    """The way to one set of functions, with the last few exchanges kept for a failure's report."""

    def __init__(
        self,
        reply: Callable[[bytes], bytes],
        stubs: dict[str, Stub],
        seconds: Callable[[], float] = time.process_time,
    ) -> None:
        self.reply = reply
        self.stubs = stubs
        self.seconds = seconds
        self.recent: deque[Exchange] = deque(maxlen=4)
        self.method_calls: deque[bytes] = deque(maxlen=20)
        self.containers: dict[str, str] = {}  # the type that each function last returned
        self._origins: dict[int, bytes] = {}  # the request that made each handle

    def ask(self, action: str, target: "str | Handle", /, *arguments: Any, **keywords: Any) -> Any:
        """Have something done on the far side, and return or raise what came of it."""
        try:
            exchange = Exchange(pack([action, target, list(arguments), keywords], _number))
        except WireError as error:
            raise TypeError(f"a test can pass only plain data, but {error}") from None
        self.recent.append(exchange)
        if action == "call" and isinstance(target, Handle):
            self.method_calls.append(exchange.request)
        exchange.reply = self.reply(exchange.request)
        try:
            reply = self.decode(exchange.reply)
        except WireError:
            raise Stopped(GARBLED) from None
        match reply:
            case ["value", value, str(container)]:
                if action == "call" and isinstance(target, str):
                    self.containers[target] = container[:40]
                exchange.outcome = value
                return value
            case ["raised", str(kind), str(built_in), str(message), list()]:
                exchange.outcome = raised = rebuild(kind[:80], built_in, printable(message, 500))
                raise raised
            case ["absent", list(found)] if isinstance(target, str):
                raise Missing(self._explain_absence(target, found))
            case ["unsendable", str(why)]:
                raise Stopped(f"its result cannot be compared: {printable(why, 100)}")
            case ["exhausted"]:
                raise Stopped(TOO_SLOW)
        raise Stopped(GARBLED)

    def decode(self, message: bytes) -> Any:
        """A request or a reply, with its handles."""
        return unpack(message, self._handle)

    def _handle(self, number: int, kind: str) -> "Handle":
        origin = self._origins.setdefault(number, self.recent[-1].request)
        return Handle(self, number, kind, origin)

    def forget(self) -> None:
        """Start a test: what earlier ones asked has no place in its report."""
        self.recent.clear()
        self.method_calls.clear()
        self._origins.clear()

    def _explain_absence(self, name: str, found: list[object]) -> str:
        expected = self.stubs[name].heading
        headings = [printable(it, 80) for it in found[:8] if isinstance(it, str)]
        if headings and headings[0].partition("(")[0].removeprefix("class ") == name:
            return f"Found {headings[0]}, which takes other arguments. Expected {expected}."
        others = f" Found {', '.join(headings)}." if headings else ""
        return f"Nothing is named {name}.{others} Expected {expected}, outside any class."


class Handle:
    """An object that stays where it is. Its methods can be called, but it equals nothing."""

    def __init__(self, link: Link, number: int, kind: str, origin: bytes) -> None:
        self._link, self._number, self._kind, self._origin = link, number, kind, origin

    def __getattr__(self, name: str) -> Any:
        if name.startswith(("__array", "__attrs", "__pytest", "_pytest")):
            raise AttributeError(name)  # pytest and NumPy look for these on anything
        return self._link.ask("attribute", self, name)

    def __call__(self, /, *arguments: Any, **keywords: Any) -> Any:
        return self._link.ask("call", self, *arguments, **keywords)

    def __eq__(self, other: object) -> bool:
        return False

    def __hash__(self) -> int:
        return hash(self._number)

    def __bool__(self) -> NoReturn:
        raise TypeError(f"{self!r} is neither true nor false")

    def __repr__(self) -> str:
        return f"<{printable(self._kind, 80)} object>"


def _number(handle: object) -> int:
    if not isinstance(handle, Handle):
        raise WireError(f"{type(handle).__name__} is not")
    return handle._number


@dataclass(frozen=True, repr=False)
class Function:
    """`student.name`, for a function or a class."""

    link: Link
    name: str

    def __call__(self, /, *arguments: Any, **keywords: Any) -> Any:
        return self.link.ask("call", self.name, *arguments, **keywords)

    def arguments_after(self, /, *arguments: Any, **keywords: Any) -> Any:
        """Make the call, and return its positional arguments as it left them."""
        return self.link.ask("arguments_after", self.name, *arguments, **keywords)

    def timed(self, /, *arguments: Any, **keywords: Any) -> tuple[Any, float]:
        """Make the call, and return its result and the CPU seconds that it took."""
        self.link.ask("read", self.name)  # so that starting a server is not timed
        started = self.link.seconds()
        return self(*arguments, **keywords), self.link.seconds() - started

    def __repr__(self) -> str:
        return self.name


class Proxy:
    """A fixture: the names that the assignment asks for, and no others."""

    def __init__(self, link: Callable[[], Link]) -> None:
        self._link = link

    def __getattr__(self, name: str) -> Any:
        if name.startswith("_"):
            raise AttributeError(name)
        link = self._link()
        if name not in link.stubs:
            raise AttributeError(f"no exercise defines {name}; choose from {', '.join(link.stubs)}")
        is_variable = link.stubs[name].kind == "variable"
        return link.ask("read", name) if is_variable else Function(link, name)

    def __repr__(self) -> str:
        return "<fixture>"
