"""Running the course's own code in the judge: the reference, a mistake, the describer."""

import contextlib
import functools
import shutil
import sys
import tempfile
import time
import traceback
import types
from collections.abc import Callable
from pathlib import Path
from typing import Any

from grader.course.config import Assignment
from grader.course.solutions import Variant, modules
from grader.course.source import parse
from grader.errors import UserError
from grader.protocol.callee import Callee
from grader.protocol.codec import Send, kind_of
from grader.protocol.messages import Staged
from grader.protocol.wire import WIRE


def load(assignment: Assignment, variant: Variant | None = None) -> dict[str, Any]:
    """A fresh copy of each name that is asked for, from the reference or a variant of it."""
    with in_data_folder(assignment):
        namespaces = run_modules(modules(assignment, variant))
    for name, home in assignment.exercise_of.items():
        if name not in namespaces[home]:
            raise UserError(
                f"{assignment.solutions / home}.py does not define {name}, which course.toml "
                "asks for. Solve it there, or correct `defines`."
            )
    return {name: namespaces[home][name] for name, home in assignment.exercise_of.items()}


def replies(assignment: Assignment, variant: Variant | None = None) -> Send:
    """A fresh copy of the reference or a variant, which answers requests as a kernel would."""
    callee = Callee(WIRE, load(assignment, variant))

    def reply(request: bytes) -> bytes:
        with in_data_folder(assignment):
            return callee.reply(request)

    return reply


def is_plain(request: bytes, reply: bytes) -> bool:
    """Whether only data has passed: no object, and nothing that a test lends."""
    return kind_of(request) is not Staged and WIRE.handle_mark not in request + reply


class CachedReference:
    """The reference's replies, worked out once per class, unless they involve an object."""

    def __init__(self, load: Callable[[], Send]) -> None:
        self._load, self._send, self._has_run = load, load(), False
        self._known: dict[bytes, tuple[bytes, float]] = {}
        self._seconds = 0.0

    def send(self, request: bytes) -> bytes:
        if not (known := self._known.get(request)):
            started, self._has_run = time.process_time(), True
            known = self._send(request), time.process_time() - started
            if is_plain(request, known[0]):
                self._known[request] = known
        self._seconds += known[1]
        return known[0]

    def start_afresh(self) -> None:
        """Its code may keep something, such as a count, as the student's may."""
        if self._has_run:
            self._send, self._has_run = self._load(), False

    def seconds(self) -> float:
        """The CPU time of all calls so far, as if none had been remembered."""
        return self._seconds


def in_data_folder(assignment: Assignment) -> contextlib.AbstractContextManager[None]:
    """Change to a folder that holds the assignment's data files, as a kernel's folder does."""
    if not assignment.data:
        return contextlib.nullcontext()
    return contextlib.chdir(_folder_of(*map(assignment.root.joinpath, assignment.data)).name)


@functools.cache
def _folder_of(*files: Path) -> tempfile.TemporaryDirectory[str]:
    folder = tempfile.TemporaryDirectory()
    for file in files:
        shutil.copy(file, folder.name)
    return folder


def describer(assignment: Assignment) -> Any:
    """The course's `describe` function, if it has one."""
    if not assignment.describe:
        return None
    path = assignment.root / assignment.describe
    if "describe" not in (names := run_modules([(path.stem, path)])[path.stem]):
        raise UserError(f"{path} must define describe(function, arguments, value).")
    return names["describe"]


def run_modules(files: list[tuple[str, Path]]) -> dict[str, dict[str, Any]]:
    """Run files that import each other by name, and leave none of them in `sys.modules`."""
    fresh = {name: types.ModuleType(name) for name, _ in files}
    shadowed = {name: sys.modules[name] for name in fresh if name in sys.modules}
    sys.modules.update(fresh)
    try:
        for name, path in files:
            exec(compiled(path), vars(fresh[name]))
    except UserError:
        raise
    except Exception as error:
        raise UserError(f"{place_of(error, path)}: {type(error).__name__}: {error}") from error
    finally:
        for name in fresh:
            del sys.modules[name]
        sys.modules.update(shadowed)
    return {name: vars(module) for name, module in fresh.items()}


@functools.cache
def compiled(path: Path) -> types.CodeType:
    """A file's code, compiled once."""
    return compile(parse(path), path, "exec", dont_inherit=True)


def place_of(error: BaseException, path: Path, line: int | None = None) -> str:
    """`path`, and the last line of it on the way to the error."""
    frames = traceback.extract_tb(error.__traceback__)
    line = [line, *(frame.lineno for frame in frames if frame.filename == str(path))][-1]
    return f"{path}, line {line}" if line else str(path)
