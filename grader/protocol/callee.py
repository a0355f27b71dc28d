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
from types import FrameType
from typing import Any

from grader.protocol.codec import Codec
from grader.protocol.messages import (
    Absent,
    ArgumentsAfter,
    Exhausted,
    OtherArguments,
    Place,
    Raised,
    Read,
    Reply,
    Request,
    Returned,
    Skipped,
    Trace,
    Unsendable,
    Watch,
)
from grader.protocol.plain import WireError
from grader.protocol.stops import Stop
from grader.system.timer import TimeUp

Namespace = dict[str, Any]

MOST_FRAMES = 4  # of the student's code, in a trace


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
    _objects: list[object] = field(default_factory=list)  # a handle's number is an index in this

    def reply(self, request: bytes) -> bytes:
        try:
            reply = self.answer(self.codec.decode(request, lambda number, _: self._objects[number]))
            return self.codec.encode(reply, self._keep)
        except WireError as error:
            return self.codec.encode(Unsendable(str(error)))
        except MemoryError:
            return self.codec.encode(Exhausted([]))

    def answer(self, request: Request) -> Reply:
        name = request.target if isinstance(request.target, str) else ""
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
            return Raised(type(error).__name__, *describe_error(error), self.trace(error))
        if isinstance(request, ArgumentsAfter):
            value = tuple(request.arguments)
        if isinstance(request, Watch):
            given = map(id, [*request.arguments, *request.keywords.values()])
            value = Watched(value, id(value) in given and not isinstance(value, Hashable))
        return Returned(value, type(value).__name__)

    def perform(self, request: Request, target: Any) -> Any:
        if isinstance(request, Read):
            return getattr(target, request.attribute) if request.attribute else target
        return target(*request.arguments, **request.keywords)

    def trace(self, error: BaseException) -> Trace:
        """The last few frames of the student's own code."""
        steps = traceback.walk_tb(error.__traceback__)
        own = [(place, frame, line) for frame, line in steps if (place := self.locate(frame))]
        return [
            [place, line, linecache.getline(frame.f_code.co_filename, line or 0).strip()]
            for place, frame, line in own[-MOST_FRAMES:]
        ]

    def _keep(self, value: object) -> int:
        self._objects.append(value)
        return len(self._objects) - 1

    def _other_definitions(self) -> list[str]:
        return [
            _heading(name, value)
            for namespace in self.namespaces
            for name, value in namespace.items()
            if (inspect.isfunction(value) or inspect.isclass(value))
            and value.__module__ == namespace.get("__name__")
            and name not in self.answers
        ]


def describe_error(error: BaseException) -> tuple[str, str, str]:
    """An exception's nearest built-in type, its message, and the name that it found undefined."""
    bases = type(error).__mro__
    built_in = next(base for base in bases if getattr(builtins, base.__name__, None) is base)
    message = undefined = ""
    with contextlib.suppress(Exception):
        message = str(error).replace(os.environ.get("HOME", "~"), ".")[:500]  # the same in each run
        undefined = str(error.name or "") if isinstance(error, NameError) else ""
    return built_in.__name__, message, undefined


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
