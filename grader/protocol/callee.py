"""Answering the judge's requests about a set of functions and variables."""

import builtins
import contextlib
import inspect
import os
import pickle
import traceback
from typing import Any

from grader.kernel.runner import Namespace, summarise
from grader.protocol.wire import WireError, pack, unpack
from grader.system.timer import TimeUp


class Absent(Exception):
    """What was asked for is not there, or takes other arguments. It lists what is there."""


class Callee:
    """Turns a request into a reply. The judge also keeps one for the reference and each mistake."""

    def __init__(self, answers: Namespace, namespaces: list[Namespace], labels: set[str]) -> None:
        self.answers = answers
        self.namespaces = namespaces
        self.labels = labels  # the file names under which the student's cells were compiled
        self.kept: list[object] = []  # the objects behind handles

    def reply(self, request: bytes) -> bytes:
        """Carry out `(action, name or handle, arguments, keywords)`."""
        try:
            value = self._perform(*unpack(request, lambda number, _: self.kept[number]))
        except Absent as absent:
            return pack(["absent", list(absent.args)])
        except MemoryError:
            return pack(["exhausted"])
        except (TimeUp, KeyboardInterrupt):
            raise
        except BaseException as error:
            built_in = next(it for it in type(error).__mro__ if it in vars(builtins).values())
            names = [type(error).__name__, built_in.__name__]
            return pack(["raised", *names, summarise(error), self._trace(error)])
        try:
            return pack(["value", value, type(value).__name__], self._keep)
        except WireError as error:
            return pack(["unsendable", str(error)])
        except MemoryError:
            return pack(["exhausted"])

    def _perform(self, action: str, target: Any, arguments: list[Any], keywords: Namespace) -> Any:
        if isinstance(target, str):
            if target not in self.answers:
                raise Absent(*self._definitions())
            name, target = target, self.answers[target]
        else:
            name = ""
        if action == "read":
            return target
        if action == "attribute":
            return getattr(target, *arguments)
        try:
            value = target(*arguments, **keywords)
        except TypeError:
            if name and not _accepts(target, arguments, keywords):
                raise Absent(_heading(name, target)) from None
            raise
        if action == "pickle":  # only ever asked of the reference, for a stand-in
            return _pickled(value)
        return tuple(arguments) if action == "arguments_after" else value

    def _keep(self, value: object) -> int:
        self.kept.append(value)
        return len(self.kept) - 1

    def _trace(self, error: BaseException) -> list[list[Any]]:
        """The last few frames of the student's own code."""
        home = os.environ.get("HOME", "~") + os.sep
        frames = [
            [frame.filename.removeprefix(home), frame.lineno, frame.line or ""]
            for frame in traceback.extract_tb(error.__traceback__, limit=-20)
            if frame.filename in self.labels or frame.filename.startswith(home)
        ]
        return frames[-4:]

    def _definitions(self) -> list[str]:
        """The student's functions and classes that nobody asked for: one may be misnamed."""
        return [
            _heading(name, value)
            for namespace in self.namespaces
            for name, value in namespace.items()
            if (inspect.isfunction(value) or inspect.isclass(value))
            and value.__module__ == namespace.get("__name__")
            and name not in self.answers
        ]


def rebuild(name: str, built_in: str, message: str) -> Exception:
    """An exception like one that was raised on the other side, which `except` can tell apart."""
    base = getattr(builtins, built_in, None)
    if not isinstance(base, type) or not issubclass(base, Exception) or "Group" in built_in:
        base = Exception
    kind: type[Exception] = type(
        name if name.isidentifier() else "Exception",
        (base,),
        {"__str__": lambda _: message, "__module__": "builtins"},
    )
    return kind.__new__(kind)


def _pickled(value: object) -> bytes:
    """Plain data as such, or else an object of a library, such as a DataFrame."""
    with contextlib.suppress(WireError):
        value = unpack(pack(value))
    try:
        return pickle.dumps(value)
    except Exception:  # its class is the solution's own, and must stay here
        raise Absent from None


def _accepts(function: Any, arguments: list[Any], keywords: Namespace) -> bool:
    try:
        inspect.signature(function).bind(*arguments, **keywords)
    except TypeError:
        return False
    except ValueError:  # a built-in with no signature to go by
        pass
    return True


def _heading(name: str, value: Any) -> str:
    if inspect.isclass(value):
        return f"class {name}"
    return f"{name}({', '.join(inspect.signature(value).parameters)})"
