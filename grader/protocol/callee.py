"""Answering requests about a set of functions: a student's, the reference's or a mistake's."""

import builtins
import contextlib
import inspect
import linecache
import os
import sys
import traceback
from collections.abc import Callable, Hashable, Sequence
from dataclasses import dataclass, field
from pathlib import Path
from types import FrameType
from typing import Any

from grader.protocol.codec import Codec, Send
from grader.protocol.messages import (
    Absent,
    ArgumentsAfter,
    Call,
    CallBack,
    Exhausted,
    Lineage,
    Operate,
    OtherArguments,
    Place,
    Raised,
    Read,
    Reply,
    Request,
    Returned,
    Skipped,
    Staged,
    Trace,
    Unsendable,
    Watch,
)
from grader.protocol.operations import operation
from grader.protocol.plain import TOO_DEEP, WireError
from grader.protocol.stage import Stage
from grader.protocol.stops import Stop
from grader.system.timer import TimeUp

Namespace = dict[str, Any]

MOST_FRAMES = 4  # of the student's code, in a trace
HOME = "tmp_path-copy"  # the name of `Callee.home`
LISTENERS: list[Send] = []  # the tests that wait for a staged call's reply, the latest last
_CALLS = {kind.__name__: kind for kind in (Call, ArgumentsAfter, Watch, Operate)}


def ask_the_test(request: bytes) -> bytes:
    """The reply to a `CallBack`. A student's code may send one when no test is waiting."""
    return LISTENERS[-1](request) if LISTENERS else b""


@dataclass
class Watched:
    """A call's result itself, for a test of what a copy cannot show."""

    value: object  # each read copies it as it is by then
    is_argument: bool  # whether it is the very list, dict or set that the call was given


@dataclass
class Callee:
    """Turns a request into a reply."""

    codec: Codec
    answers: Namespace  # each name that is asked for, and its value
    namespaces: Sequence[Namespace] = ()  # all that the student defined
    # What a trace calls the place of a frame. None leaves it out, as for the course's secret code.
    locate: Callable[[FrameType], str | None] = lambda _: None
    ask_back: Send = ask_the_test
    home: Path | None = None  # where a kernel keeps its copy of a test's tmp_path
    _objects: list[object] = field(default_factory=list)  # a handle's number is an index in this
    _numbers: dict[int, int] = field(default_factory=dict)  # by each object's `id`
    _stage: Stage | None = None  # of the current request

    def reply(self, request: bytes) -> bytes:
        try:
            message = self._decode(request)
            reply = self._staged(message) if type(message) is Staged else self.answer(message)
            return self.codec.encode(reply, self._keep)
        except WireError as error:
            return self.codec.encode(Unsendable(str(error)))
        except RecursionError:
            return self.codec.encode(Unsendable(TOO_DEEP))
        except MemoryError:
            return self.codec.encode(Exhausted([]))

    def answer(self, request: Request) -> Reply:
        is_named = isinstance(request.target, str) and not isinstance(request, Operate)
        name = request.target if is_named else ""
        if name and name not in self.answers:
            return Absent(self._other_definitions())
        target = self.answers[name] if name else request.target
        try:
            value = self.perform(request, target)
        except (TimeUp, KeyboardInterrupt, MemoryError):
            raise
        except BaseException as error:
            if isinstance(error, TypeError) and name and not accepts(target, request):
                return OtherArguments(_heading(name, target))
            lineage = self._lineage(type(error))
            details = *describe_error(error), self.trace(error), lineage
            return Raised(type(error).__name__, *details, self._keep(error) if lineage else 0)
        if isinstance(request, Lineage):
            value = self._lineage(value)
        if isinstance(request, ArgumentsAfter):
            value = tuple(request.arguments)
        if isinstance(request, Watch):
            given = map(id, [*request.arguments, *request.keywords.values()])
            value = Watched(value, id(value) in given and not isinstance(value, Hashable))
        return Returned(value, type(value).__name__)

    def perform(self, request: Request, target: Any) -> Any:
        if isinstance(request, Read):
            return getattr(target, request.attribute) if request.attribute else target
        function = operation(target) if isinstance(request, Operate) else target
        if not (stage := self._stage):
            return function(*request.arguments, **request.keywords)
        with stage.exits:
            stage.set(self.namespaces)
            request.arguments[:] = stage.receive(request.arguments)
            request.keywords.update(stage.receive(request.keywords))
            return function(*request.arguments, **request.keywords)

    def _staged(self, staged: Staged) -> Reply:
        outer = self._stage  # a lent function may call the student's code in turn
        self._stage = stage = Stage(staged, self.answers, self._call_back, self.home)
        try:
            reply = self.answer(_CALLS[staged.kind](*staged[:3]))
        finally:
            self._stage = outer
        if isinstance(reply, Returned):
            return Returned(stage.hand_over(reply.value), reply.type_name, stage.effects())
        if isinstance(reply, Raised):
            message = reply.message.replace(f"./{HOME}", staged.folder)
            return reply._replace(message=stage.hand_over(message))
        return reply

    def _call_back(self, number: int, *call: Any) -> Any:
        recorded = self._stage.staged.recorded if self._stage else None
        if recorded is None:
            answer = self.ask_back(self.codec.encode(CallBack(number, *call), self._keep))
        else:  # what the reference was told, in the same order
            entry = next((entry for entry in recorded if entry[0] == number), None)
            answer = recorded.pop(recorded.index(entry))[1] if entry else b""
        if not answer and call[0] not in ("write", "flush"):
            raise EOFError("the test that lent this has ended")
        if isinstance(reply := self._decode(answer) if answer else Returned(None, ""), Raised):
            raise rebuild(reply)
        return reply.value

    def _decode(self, message: bytes) -> Any:
        return self.codec.decode(message, lambda number, _: self._objects[number])

    def trace(self, error: BaseException) -> Trace:
        """The last few frames of the student's own code."""
        steps = traceback.walk_tb(error.__traceback__)
        own = [(place, frame, line) for frame, line in steps if (place := self.locate(frame))]
        return [
            [place, line, linecache.getline(frame.f_code.co_filename, line or 0).strip()]
            for place, frame, line in own[-MOST_FRAMES:]
        ]

    def _lineage(self, kind: Any) -> tuple[tuple[str, str], ...]:
        bases = reversed(kind.__mro__) if isinstance(kind, type) else ()
        return tuple(
            (name, built_in_base(base).__name__)
            for base in bases
            for name, answer in self.answers.items()
            if answer is base and issubclass(base, Exception)
        )

    def _keep(self, value: object) -> int:
        number = self._numbers.setdefault(id(value), len(self._objects))
        self._objects[number : number + 1] = [value]
        return number

    def _other_definitions(self) -> list[str]:
        return [
            _heading(name, value)
            for namespace in self.namespaces
            for name, value in namespace.items()
            if (inspect.isfunction(value) or inspect.isclass(value))
            and value.__module__ == namespace.get("__name__")
            and name not in self.answers
        ]


def built_in_base(kind: type) -> Any:
    return next(base for base in kind.__mro__ if getattr(builtins, base.__name__, None) is base)


def describe_error(error: BaseException) -> tuple[str, str, str]:
    """An exception's nearest built-in type, its message, and the name that it found undefined."""
    message = undefined = ""
    with contextlib.suppress(Exception):
        message = str(error).replace(os.environ.get("HOME", "~"), ".")[:500]  # the same in each run
        undefined = str(error.name or "") if isinstance(error, NameError) else ""
    return built_in_base(type(error)).__name__, message, undefined


def describe_skip(place: Place, error: BaseException) -> Skipped:
    """Why a top-level statement did not run to its end."""
    if isinstance(error, TimeUp):
        return Skipped(place, "", Stop.TOO_SLOW.value)
    if isinstance(error, SystemExit):
        return Skipped(place, "SystemExit", "it asks Python to exit")
    if isinstance(error, SyntaxError):
        reason = f"SyntaxError in Python {sys.version.split()[0]}: {error.msg}"
        return Skipped(place, "SyntaxError", reason)
    built_in, message, undefined = describe_error(error)
    return Skipped(place, built_in, f"{type(error).__name__}: {message}", undefined)


def rebuild(raised: Raised) -> Exception:
    """An exception like the one on the other side, so that `except ValueError` catches it."""
    base = getattr(builtins, raised.built_in, None)
    if not isinstance(base, type) or not issubclass(base, Exception) or "Group" in base.__name__:
        base = Exception
    kind: type[Exception] = type(
        raised.type_name[:80] if raised.type_name.isidentifier() else "Exception",
        (base,),
        {"__str__": lambda _: raised.message, "__module__": "builtins"},
    )
    return kind.__new__(kind)


def accepts(function: Any, call: Any) -> bool:
    try:
        inspect.signature(function).bind(*call.arguments, **call.keywords)
    except TypeError:
        return False
    except ValueError:  # a built-in with no signature to go by
        pass
    return True


def _heading(name: str, value: Any) -> str:
    if inspect.isclass(value):
        return f"class {name}"
    return f"{name}({', '.join(inspect.signature(value).parameters)})"
