"""The kernel's half of a notebook's test: it evaluates, and leaves the comparing to the judge."""

import builtins
import contextlib
import io
import numbers
import random
import sys
import warnings
from collections.abc import Callable, Set
from types import ModuleType
from typing import Any

from grader.answers.imports import SilentBar
from grader.kernel.server import fix_random_seeds
from grader.protocol.callee import Namespace, describe_error
from grader.protocol.messages import Raised, TestRan, Trace
from grader.protocol.plain import WireError, refuse
from grader.protocol.printed import is_true, tidy
from grader.protocol.wire import WIRE, pack

MOST_PRINTED = 1000  # characters that are sent back


def stand_in_for_otter() -> None:
    """`import otter` works, and all that it offers does nothing. `__seed__` does its seeding."""
    sys.modules["otter"] = otter = ModuleType("otter")
    vars(otter)["__getattr__"] = SilentBar().__getattr__
    vars(builtins)["__seed__"] = fix_random_seeds


class CellTests:
    """Made where the notebook pauses, and used there or in a fork of it."""

    def __init__(self, trace: Callable[[BaseException], Trace]) -> None:
        self._trace = trace
        # A fork gets new seeds, but a test may rely on one that the notebook has set.
        numpy = sys.modules.get("numpy")
        self._states = [(random.setstate, random.getstate())]
        self._states += [(numpy.random.set_state, numpy.random.get_state())] if numpy else []

    def run(self, steps: list[str], names: list[str] | None) -> bytes:
        """Run a test's statements, up to the first that raises. Returns a `TestRan`."""
        while self._states:
            restore, state = self._states.pop()
            restore(state)
        seen: list[list[bytes | str]] = []
        output, complaints, error, step = io.StringIO(), io.StringIO(), b"", 0

        def printed(value: object) -> str:
            text = output.getvalue() + ("" if value is None else repr(value))
            output.truncate(output.seek(0))
            return tidy(text)

        namespace = _namespace(names)
        namespace.update(__printed__=printed, __is_true__=is_true, __credit__=None)
        namespace.update(__seen__=lambda *values: seen.append(list(map(_copy, values))))
        with contextlib.redirect_stdout(output), contextlib.redirect_stderr(complaints):
            warnings.showwarning = lambda *_, **__: None  # they differ from machine to machine
            try:
                for step in range(len(steps)):
                    exec(compile(steps[step], "test", "exec"), namespace)
            except BaseException as raised:
                details = describe_error(raised)
                error = WIRE.encode(Raised(type(raised).__name__, *details, self._trace(raised)))
        credit = namespace.get("__credit__")
        is_number = isinstance(credit, numbers.Real) and not isinstance(credit, bool)
        texts = (stream.getvalue()[-MOST_PRINTED:] for stream in (output, complaints))
        return WIRE.encode(TestRan(seen, step, error, float(credit) if is_number else -1.0, *texts))  # type: ignore[arg-type]


def _namespace(names: list[str] | None) -> Namespace:
    notebook = vars(sys.modules["__main__"])
    if names is None:
        return notebook
    if names == ["*"]:
        return dict(notebook)
    return {name: notebook if name == "env" else notebook.get(name) for name in names}


def _copy(value: object) -> bytes | str:
    """A value as it is now, or else the name of its type."""
    numpy = sys.modules.get("numpy")
    if numpy and isinstance(value, numpy.number | numpy.bool_):
        return pack(numpy.asarray(value))  # it compares in its own precision, and has methods
    with contextlib.suppress(WireError):
        return pack(value)
    with contextlib.suppress(WireError, TypeError, ValueError):
        # Inside a container, an object that cannot be copied goes as one that equals nothing.
        return pack(plain := _plain(value), lambda part: refuse(part) if part is plain else 0)
    return type(value).__name__


def _plain(value: Any) -> object:
    """What a library's object stands for in a comparison: a dict's keys give a set."""
    if isinstance(value, list | tuple):
        return (list if isinstance(value, list) else tuple)(map(_plain, value))
    if isinstance(value, dict):
        return {key: _plain(item) for key, item in value.items()}
    if isinstance(value, Set):
        return set(value)
    if hasattr(value, "evalf"):  # SymPy's
        return int(value) if value.is_integer else float(value)
    if hasattr(value, "__array__"):
        return sys.modules["numpy"].array(value.__array__().tolist())
    return value
