"""The test's side of a `Staged` request: all that the student's code may use of the test."""

import builtins
import contextlib
import io
import pkgutil
import sys
from collections.abc import Callable, Iterator
from functools import partial
from pathlib import Path, PurePath
from typing import Any

from grader.protocol.callee import describe_error
from grader.protocol.folders import map_leaves, read_folder, write_folder
from grader.protocol.messages import Call, CallBack, Raised, Returned, Staged
from grader.protocol.plain import Given
from grader.protocol.stage import FILE_METHODS, FOLDER, PATCHABLE

FOLDERS: list[Path] = []  # the running test's tmp_path, if it has one
# Their functions and classes are imported by the student's side, so `open` opens nothing here.
_COMMON = {*sys.stdlib_module_names, "numpy", "pandas", "torch"}


def patchable() -> tuple[Any, ...]:
    """What `PATCHABLE` names. It is written out, since every call looks at it."""
    return builtins.input, builtins.print, sys.stdin, sys.stdout, sys.stderr


@contextlib.contextmanager
def patches_undone() -> Iterator[None]:
    """Put back what a test replaces, even if it fails before it does so itself."""
    before = patchable()
    try:
        yield
    finally:
        builtins.input, builtins.print, sys.stdin, sys.stdout, sys.stderr = before


class Lender:
    """What one test has lent. `own` gives the form of a handle or a student's function, or None."""

    def __init__(self, own: Callable[[Any], Any]) -> None:
        self.own, self.unpatched = own, patchable()
        self.lent: list[Any] = []
        self._numbers: dict[int, int] = {}  # by the `id` of what was lent
        self._roles: dict[int, str] = {}  # what each patch replaces, by its number
        self.typed: list[object] = []  # what `input` has returned during the current request
        self.error: Exception | None = None  # the last that a lent function raised

    @property
    def has_a_scene(self) -> bool:
        return bool(self.lent or FOLDERS) or patchable() != self.unpatched

    def give(self, value: Any, with_files: bool = True) -> Any:
        """A value with a `Given` in the place of each function, iterator, open file and path."""
        return map_leaves(partial(self._given, with_files), value)

    def _given(self, with_files: bool, value: Any) -> Any:
        if (own := self.own(value)) is not None:
            return own
        if isinstance(value, PurePath):
            is_shared = not value.is_absolute() or any(map(value.is_relative_to, FOLDERS))
            if is_shared or not (with_files and Path(value).is_file()):
                return Given("path", f"Path({str(value)!r})", str(value))
            return Given("file", f"Path({value.name!r})", (str(value), Path(value).read_bytes()))
        if not (callable(value) or isinstance(value, Iterator)):
            return value
        module = getattr(getattr(value, "__objclass__", value), "__module__", None) or ""
        name = getattr(value, "__qualname__", "")
        with contextlib.suppress(Exception):
            is_common = module.partition(".")[0] in _COMMON
            if is_common and pkgutil.resolve_name(f"{module}:{name}") is value:
                return Given("import", name, f"{module}:{name}")
        return self._lend(value)

    def _lend(self, value: object) -> Given:
        number = self._numbers.setdefault(id(value), len(self.lent))
        self.lent[number : number + 1] = [value]
        kind = "function" if callable(value) else "file" if _is_file(value) else "iterator"
        return Given("function" if callable(value) else "stream", f"<the test's {kind}>", number)

    def stage(self, call: Call) -> Staged:
        now = zip(PATCHABLE, patchable(), self.unpatched)
        patches = {name: self._lend(value) for name, value, before in now if value is not before}
        self._roles |= {given.content: name for name, given in patches.items()}
        folder, files, working = "", {}, ""
        for path in FOLDERS[-1:]:
            folder, files = str(path), read_folder(path)
            working = str(Path.cwd()) if Path.cwd().is_relative_to(path) else ""
        return Staged(*call, type(call).__name__, patches, folder, files, working, None)

    def answer(self, request: CallBack) -> Returned | Raised:
        """Do what the student's code asks, if it is one of the few things that it may ask."""
        try:
            value = self._function(request)(*request.arguments, **request.keywords)
            if self._roles.get(request.number) in ("input", "stdin"):
                self.typed.append(value)
            # The student's code may have chosen a path in the result, so no file goes with it.
            return Returned(self.give(value, with_files=False), "")
        except Exception as error:
            self.error = error
            return Raised(type(error).__name__, *describe_error(error), [])

    def _function(self, request: CallBack) -> Any:
        if request.number == FOLDER and FOLDERS:
            return lambda files: write_folder(FOLDERS[-1], files)
        if 0 <= request.number < len(self.lent):
            value = self.lent[request.number]
            if request.method == "__call__":
                return value
            role = self._roles.get(request.number)
            methods = ("__next__", *FILE_METHODS * (role == "stdin" or _is_file(value)))
            if role in ("stdout", "stderr"):  # which may hold the reference's output
                methods = ("write", "writelines", "flush")
            if request.method in methods:
                return getattr(value, request.method)
        raise TypeError("the test has lent nothing that can do this")


def _is_file(value: object) -> bool:
    return isinstance(value, io.IOBase)
