"""The fixtures `student` and `reference`: attributes and calls, turned into requests."""

import time
from collections import deque
from collections.abc import Callable
from dataclasses import dataclass, field
from typing import Any, NoReturn

from grader.answers.search import Stub
from grader.checking.exceptions import Exceptions
from grader.checking.handles import Handle
from grader.checking.lending import Lender
from grader.checking.values import printable
from grader.protocol.callee import LISTENERS
from grader.protocol.codec import Codec, Send
from grader.protocol.messages import (
    Absent,
    ArgumentsAfter,
    Call,
    CallBack,
    Exhausted,
    Operate,
    OtherArguments,
    Raised,
    Read,
    Request,
    Returned,
    Unsendable,
    Watch,
)
from grader.protocol.plain import Given, WireError
from grader.protocol.stops import Stop, Stopped
from grader.system.timer import TimeUp

__tracebackhide__ = True  # plain pytest leaves this module's frames out of a failure

PASSABLE = "only data, paths, functions, iterators, open files and the student's own objects"
_STEPS = {"setattr", "setitem", "delitem", "next", "enter", "exit"}  # they change an object

Clock = Callable[[], float]  # the CPU seconds that the functions have used so far


class Missing(BaseException):
    """The student has no such function, or it takes other arguments."""

    def __init__(self, name: str, expected: str, reply: Absent | OtherArguments) -> None:
        if isinstance(reply, OtherArguments) and expected.startswith("class "):
            super().__init__(f"Your {name} takes other arguments than asked. Check its __init__.")
        elif isinstance(reply, OtherArguments):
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


class Refused(Missing, TypeError):
    """The same, where the test passes wrong arguments on purpose, and so may catch it."""


@dataclass
class Exchange:
    """One request and what came of it. The bytes are kept, since a test may change the values."""

    request: bytes
    reply: bytes = b""
    outcome: object = None  # the value or the exception, as the test received it
    typed: list[object] = field(default_factory=list)  # what a patched `input` returned


class Link:
    """The way to one set of functions, with the last few exchanges kept for a failure's report."""

    def __init__(
        self, codec: Codec, send: Send, stubs: dict[str, Stub], seconds: Clock = time.process_time
    ) -> None:
        self.codec, self.send, self.stubs, self.seconds = codec, send, stubs, seconds
        self.recent: deque[Exchange] = deque(maxlen=5)
        self.method_calls: deque[bytes] = deque(maxlen=20)
        self.result_types: dict[str, str] = {}  # the type that each function last returned
        self.lender, self.exceptions = Lender(self._own), Exceptions(self)
        self.answered: list[tuple[int, bytes]] = []  # the `CallBack`s of the last staged request
        self.operations: set[object] = set()  # what `may_operate` has been asked in this test
        self.rehearsed: set[object] | None = None  # the same on the reference, if that is known
        self._server, self._is_stopped = 0, False  # the first counts those that were stopped
        self._handles: dict[int, Handle] = {}
        self._origin = b""  # the request that new handles come from

    def may_operate(self, name: str, *operands: object) -> bool:
        """Whether the test does this to the reference's objects too.

        If the reference returns a number, `student.f() - 3.14` must not tell an object the answer.
        """
        self.operations.add(use := (name, *(isinstance(side, Handle) for side in operands)))
        return self.rehearsed is None or use in self.rehearsed

    def ask(self, request: Request, is_recorded: bool = True) -> Any:
        """Send a request, and return its result or raise its exception."""
        if self._is_stopped:  # the next server numbers its objects from the start
            self._is_stopped, self._server, self._handles = False, self._server + 1, {}
            self.method_calls.clear()
        target, is_call = request.target, type(request) is Call
        plain, staged = self._encode(request)
        exchange = Exchange(plain)
        if is_recorded:
            self.recent.append(exchange)
        if may_change_an_object(request):
            self.method_calls.append(plain)
        try:
            exchange.reply = self._send_staged(staged, exchange) if staged else self.send(plain)
        except (Stopped, TimeUp):
            self._is_stopped = True  # its handles are still needed, to put this call in words
            raise
        self._origin = plain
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
                shown = reply._replace(message=printable(message, 500))
                raised = self.exceptions.rebuild(shown, self._handle)
                own = self.lender.error  # the test's own exception comes back as itself
                if own and (type(own).__name__, str(own)) == (reply.type_name, message):
                    raised = own
                exchange.outcome = raised
                raise raised
            case Absent() | OtherArguments() if isinstance(target, str) and target in self.stubs:
                is_meant = type(reply) is OtherArguments and self.may_operate(f"misuse {target}")
                raise (Refused if is_meant else Missing)(target, self.stubs[target].heading, reply)
            case Unsendable(reason):
                raise Stopped(Stop.UNSENDABLE, printable(reason, 100))
            case Exhausted():
                raise Stopped(Stop.TOO_SLOW)
        raise Stopped(Stop.GARBLED)

    def decode(self, message: bytes) -> Any:
        """A request or a reply, with its handles."""
        return self.codec.decode(message, self._handle)

    def _encode(self, request: Request) -> tuple[bytes, bytes]:
        """The request as a report shows it and, if it needs more than that, as it is sent."""
        if not self.lender.has_a_scene or (isinstance(request, Read) and not request.attribute):
            try:
                return self.codec.encode(request, self._number), b""
            except WireError:
                pass  # there may be a function or a path in it
        shown = request
        if isinstance(request, Read):
            request = Operate("getattr", [request.target, request.attribute], {})
        else:
            shown = request = type(request)(*self.lender.give(tuple(request)))
        try:
            staged = self.codec.encode(self.lender.stage(request), self._number)
        except WireError as error:
            raise TypeError(f"a test can pass {PASSABLE}, but {error}") from None
        return self.codec.encode(shown, self._number), staged

    def _send_staged(self, request: bytes, exchange: Exchange) -> bytes:
        answered = self.answered = []

        def listen(message: bytes) -> bytes:
            self._origin, self.lender.typed = exchange.request, exchange.typed
            try:
                asked: CallBack = self.decode(message)
            except WireError:
                raise Stopped(Stop.GARBLED) from None
            try:
                answer = self.codec.encode(self.lender.answer(asked), self._number)
            except WireError as error:
                raise TypeError(f"a test's function can return {PASSABLE}, but {error}") from None
            answered.append((asked.number, answer))
            return answer

        LISTENERS.append(listen)
        try:
            return self.send(request)
        finally:
            LISTENERS.pop()

    def _own(self, value: object) -> object:
        if isinstance(value, Function | type) and getattr(value, "_link", None) is self:
            return Given("answer", vars(value)["_name"])
        return value if isinstance(value, Handle) else None

    def _number(self, value: object) -> int:
        if isinstance(value, Handle):
            if value._link is not self:
                raise WireError("an object cannot go between `student` and `reference`")
            if value._server != self._server:
                raise Stopped(Stop.LOST)
            self._handles.setdefault(value._number, value)  # an earlier test may have made it
        return number_of(value)

    def _handle(self, number: int, type_name: str) -> Handle:
        if number not in self._handles:  # one for each object, so that `is` works
            origin = self._origin or self.recent[-1].request
            self._handles[number] = Handle(number, self, type_name, origin, self._server)
        return self._handles[number]

    def forget(self) -> None:
        """Start a test: what earlier tests asked or lent has no place in it."""
        self.recent.clear()
        self.method_calls.clear()
        self._handles.clear()
        self.lender, self.operations = Lender(self._own), set()


def may_change_an_object(request: Request) -> bool:
    """Whether a report needs this request, to show how an object came to be as it is."""
    if type(request) is not Call:
        return type(request) is Operate and request.target in _STEPS
    parts = request.target, *request.arguments, *request.keywords.values()
    return Handle in map(type, parts)


def number_of(handle: object) -> int:
    if not isinstance(handle, Handle):
        raise WireError(f"{type(handle).__name__} is not")
    return handle._number


class Function:
    """`student.name`, for a function or a class."""

    _link: Link
    _name: str

    def __init__(self, link: Link, name: str) -> None:
        vars(self).update(_link=link, _name=name)

    def __getattr__(self, name: str) -> Any:
        if name.startswith("_"):
            raise AttributeError(name)
        return getattr(self._link.ask(Read(self._name)), name)

    def __setattr__(self, name: str, value: object) -> None:
        setattr(self._link.ask(Read(self._name)), name, value)

    def __instancecheck__(self, value: object) -> bool:
        return isinstance(value, Handle) and bool(value._aside("isinstance", value, self))

    def __call__(self, /, *arguments: Any, **keywords: Any) -> Any:
        return self._link.ask(Call(self._name, list(arguments), keywords))

    def arguments_after(self, /, *arguments: Any, **keywords: Any) -> Any:
        """Make the call, and return its positional arguments as it left them."""
        return self._link.ask(ArgumentsAfter(self._name, list(arguments), keywords))

    def watch(self, /, *arguments: Any, **keywords: Any) -> Any:
        """Make the call, and return a handle with the result's `value` and `is_argument`."""
        return self._link.ask(Watch(self._name, list(arguments), keywords))

    def timed(self, /, *arguments: Any, **keywords: Any) -> tuple[Any, float]:
        """Make the call, and return its result and the CPU seconds that it took."""
        self._link.ask(Read(self._name))  # so that starting a server is not timed
        started = self._link.seconds()
        return self(*arguments, **keywords), self._link.seconds() - started

    def __repr__(self) -> str:
        return self._name


class Proxy:
    """A fixture: the names that the assignment asks for, and no others."""

    _link: Callable[[], Link]

    def __init__(self, link: Callable[[], Link]) -> None:
        vars(self)["_link"] = link

    def __setattr__(self, name: str, value: object) -> NoReturn:
        raise AttributeError(f"a test cannot replace {name}; it can patch builtins.input or print")

    def __getattr__(self, name: str) -> Any:
        if name.startswith("_"):
            raise AttributeError(name)
        link = self._link()
        if name not in link.stubs:
            raise AttributeError(f"no exercise defines {name}; choose from {', '.join(link.stubs)}")
        if (stub := link.stubs[name]).kind == "variable":
            return link.ask(Read(name))
        has_a_base = stub.kind == "class" and "(" in stub.heading
        return (has_a_base and link.exceptions.named(name)) or Function(link, name)

    def __repr__(self) -> str:
        return "<fixture>"
