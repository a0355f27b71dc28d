"""The fixtures `student` and `reference`: attributes and calls, turned into requests."""

import time
from collections import deque
from collections.abc import Callable
from dataclasses import dataclass
from typing import Any, NoReturn

from grader.answers.search import Stub
from grader.checking.values import printable
from grader.protocol.callee import rebuild
from grader.protocol.codec import Codec, Send
from grader.protocol.messages import (
    Absent,
    ArgumentsAfter,
    Call,
    Exhausted,
    OtherArguments,
    Raised,
    Read,
    Request,
    Returned,
    Unsendable,
    Watch,
)
from grader.protocol.plain import WireError
from grader.protocol.stops import Stop, Stopped

__tracebackhide__ = True  # plain pytest leaves this module's frames out of a failure

Clock = Callable[[], float]  # the CPU seconds that the functions have used so far


class Missing(BaseException):
    """The student has no such function, or it takes other arguments."""

    def __init__(self, name: str, expected: str, reply: Absent | OtherArguments) -> None:
        if isinstance(reply, OtherArguments):
            found = printable(reply.heading, 80)
            super().__init__(f"Found {found}, which takes other arguments. Expected {expected}.")
        else:
            others = [printable(other, 80) for other in reply.others[:8] if isinstance(other, str)]
            found = f" Found {', '.join(others)}." if others else ""
            super().__init__(
                f"Nothing is named {name}.{found} Expected {expected}, outside any class."
            )
        self.reason = type(reply).__name__
        self.undefined = name if isinstance(reply, Absent) else ""


@dataclass
class Exchange:
    """One request and what came of it. The bytes are kept, since a test may change the values."""

    request: bytes
    reply: bytes = b""
    outcome: object = None  # the value or the exception, as the test received it


class Link:
    """The way to one set of functions, with the last few exchanges kept for a failure's report."""

    def __init__(
        self, codec: Codec, send: Send, stubs: dict[str, Stub], seconds: Clock = time.process_time
    ) -> None:
        self.codec, self.send, self.stubs, self.seconds = codec, send, stubs, seconds
        self.recent: deque[Exchange] = deque(maxlen=4)
        self.method_calls: deque[bytes] = deque(maxlen=20)
        self.result_types: dict[str, str] = {}  # the type that each function last returned
        self._origins: dict[int, bytes] = {}  # the request that made each handle

    def ask(self, request: Request) -> Any:
        """Send a request, and return its result or raise its exception."""
        target, is_call = request.target, type(request) is Call
        try:
            exchange = Exchange(self.codec.encode(request, number_of))
        except WireError as error:
            raise TypeError(f"a test can pass only plain data, but {error}") from None
        self.recent.append(exchange)
        if is_call and isinstance(target, Handle):
            self.method_calls.append(exchange.request)
        exchange.reply = self.send(exchange.request)
        try:
            reply = self.decode(exchange.reply)
        except WireError:
            raise Stopped(Stop.GARBLED) from None
        match reply:
            case Returned(value, type_name):
                if is_call and isinstance(target, str):
                    self.result_types[target] = type_name[:40]
                exchange.outcome = value
                return value
            case Raised(message=message):
                raised = rebuild(reply._replace(message=printable(message, 500)))
                exchange.outcome = raised
                raise raised
            case Absent() | OtherArguments() if isinstance(target, str):
                raise Missing(target, self.stubs[target].heading, reply)
            case Unsendable(reason):
                raise Stopped(Stop.UNSENDABLE, printable(reason, 100))
            case Exhausted():
                raise Stopped(Stop.TOO_SLOW)
        raise Stopped(Stop.GARBLED)

    def decode(self, message: bytes) -> Any:
        """A request or a reply, with its handles."""
        return self.codec.decode(message, self._handle)

    def _handle(self, number: int, type_name: str) -> "Handle":
        origin = self._origins.setdefault(number, self.recent[-1].request)
        return Handle(number, self, type_name, origin)

    def forget(self) -> None:
        """Start a test: what earlier tests asked has no place in its report."""
        self.recent.clear()
        self.method_calls.clear()
        self._origins.clear()


class Handle:
    """An object that stays on the other side. Its methods can be called, but it equals nothing."""

    def __init__(self, number: int, link: Any = None, type_name: str = "", origin: bytes = b""):
        self._number, self._link, self._type_name, self._origin = number, link, type_name, origin

    def __getattr__(self, name: str) -> Any:
        if name.startswith(("__array", "__attrs", "__pytest", "_pytest")):
            raise AttributeError(name)  # pytest and NumPy look for these on anything
        return self._link.ask(Read(self, name))

    def __call__(self, /, *arguments: Any, **keywords: Any) -> Any:
        return self._link.ask(Call(self, list(arguments), keywords))

    def __eq__(self, other: object) -> bool:
        return False

    def __hash__(self) -> int:
        return hash(self._number)

    def __bool__(self) -> NoReturn:
        raise TypeError(f"{self!r} is neither true nor false")

    def __repr__(self) -> str:
        return f"<{printable(self._type_name, 80)} object>"


def number_of(handle: object) -> int:
    if not isinstance(handle, Handle):
        raise WireError(f"{type(handle).__name__} is not")
    return handle._number


@dataclass(frozen=True, repr=False)
class Function:
    """`student.name`, for a function or a class."""

    link: Link
    name: str

    def __call__(self, /, *arguments: Any, **keywords: Any) -> Any:
        return self.link.ask(Call(self.name, list(arguments), keywords))

    def arguments_after(self, /, *arguments: Any, **keywords: Any) -> Any:
        """Make the call, and return its positional arguments as it left them."""
        return self.link.ask(ArgumentsAfter(self.name, list(arguments), keywords))

    def watch(self, /, *arguments: Any, **keywords: Any) -> Any:
        """Make the call, and return a handle with the result's `value` and `is_argument`."""
        return self.link.ask(Watch(self.name, list(arguments), keywords))

    def timed(self, /, *arguments: Any, **keywords: Any) -> tuple[Any, float]:
        """Make the call, and return its result and the CPU seconds that it took."""
        self.link.ask(Read(self.name))  # so that starting a server is not timed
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
        return link.ask(Read(name)) if is_variable else Function(link, name)

    def __repr__(self) -> str:
        return "<fixture>"
