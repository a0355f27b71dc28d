"""The student's side of a `Staged` request: the test's patches, its files and what it lends."""

import builtins
import contextlib
import hashlib
import os
import pkgutil
import sys
import tempfile
import zlib
from collections.abc import Callable, Sequence
from pathlib import Path
from typing import Any, Self

from grader.protocol.folders import map_leaves, read_folder, write_folder
from grader.protocol.messages import Staged
from grader.protocol.plain import Given

# The names whose patches in a test reach the student's code. capsys patches the last two.
PATCHABLE = {"input": builtins, "print": builtins, "stdin": sys, "stdout": sys, "stderr": sys}
FILE_METHODS = ("read", "readline", "readlines", "write", "writelines", "flush", "seek", "tell")
FOLDER = -1  # the number of the function that takes the files back


class Stream:
    """An iterator or open file that stays with the test, which is asked to use it."""

    def __init__(self, use: Callable[..., Any]) -> None:
        self._use = use

    def __getattr__(self, name: str) -> Any:
        if name not in FILE_METHODS:
            raise AttributeError(name)
        return lambda *arguments, **keywords: self._use(name, arguments, keywords)

    def __next__(self) -> Any:
        return self._use("__next__", (), {})

    def __iter__(self) -> Self:
        return self


class Stage:
    """Sets the scene for one request. `call_back` takes the fields of a `CallBack`."""

    def __init__(
        self,
        staged: Staged,
        answers: dict[str, Any],
        call_back: Callable[..., Any],
        home: Path | None,
    ):
        self.staged, self.answers, self.call_back = staged, answers, call_back
        self.home = home  # for copies of files, in a kernel, which cannot reach the originals
        self.there = self.here = staged.folder  # the test's tmp_path, and our copy of it
        self.exits = contextlib.ExitStack()
        self._effects = hashlib.sha256()

    def effects(self) -> str:
        """A digest of what was printed and written, so that mistakes can be told apart by it."""
        return self._effects.hexdigest()[:16] if self.staged.patches or self.there else ""

    def receive(self, value: Any) -> Any:
        """A value from the test, as the student's code gets it."""
        return map_leaves(self._received, value)

    def hand_over(self, value: Any) -> Any:
        """A value for the test, whose paths lead to the test's folder."""
        if self.here == self.there:
            return value
        return map_leaves(lambda leaf: _moved(leaf, self.here, self.there), value)

    def _received(self, leaf: Any) -> Any:
        match leaf:
            case Given("function", _, number):  # a real one, which has a name and can be a method
                use = self._lent(number)
                return lambda *arguments, **keywords: use("__call__", arguments, keywords)
            case Given("stream", _, number):
                return Stream(self._lent(number))
            case Given("import", _, name):
                return pkgutil.resolve_name(name)
            case Given("answer", name):
                return self.answers[name]
            case Given("path", _, path):
                return Path(self._received(path))
            case Given("file", _, (path, content)):
                if not self.home:
                    return Path(path)
                copy = self.home.with_name(f"given-{zlib.crc32(content)}") / Path(path).name
                copy.parent.mkdir(exist_ok=True)
                copy.write_bytes(content)
                return copy
        return _moved(leaf, self.there, self.here) if self.there else leaf

    def _lent(self, number: int) -> Callable[..., Any]:
        is_patch = any(given.content == number for given in self.staged.patches.values())

        def use(method: str, arguments: tuple[Any, ...], keywords: dict[str, Any]) -> Any:
            if is_patch:
                self._note("".join(map(str, arguments)))
            sent = self.hand_over([list(arguments), keywords])
            return self.receive(self.call_back(number, method, *sent))

        return use

    def _note(self, text: str) -> None:
        self._effects.update(text.replace(self.here, "").encode(errors="replace"))

    def set(self, namespaces: Sequence[dict[str, Any]]) -> None:
        """Apply all, until `exits` closes."""
        staged = self.staged
        if self.there:
            folder = self.home or Path(self.there)
            if not (self.home or folder.is_dir()):  # in a replay, the test's folder has gone
                folder = Path(self.exits.enter_context(tempfile.TemporaryDirectory()))
            folder.mkdir(exist_ok=True)
            self.here = str(folder)
            write_folder(folder, staged.files)
            self.exits.callback(self._hand_in, folder)
        if staged.working_folder:
            self.exits.callback(os.chdir, Path.cwd())
            os.chdir(self.receive(staged.working_folder))
        patches = self.receive(staged.patches)
        if "stdin" in patches:  # Jupyter's own `input` would ignore it
            patches.setdefault("input", _input)
        # The handout may run the student's cells with a copy of the built-ins.
        copies = [own for space in namespaces if type(own := space.get("__builtins__")) is dict]
        for name, patch in patches.items():
            for owner in (vars(PATCHABLE[name]), *(own for own in copies if name in own)):
                self.exits.callback(owner.update, {name: owner[name]})
                owner[name] = patch

    def _hand_in(self, folder: Path) -> None:
        files = read_folder(folder)
        self._note(repr(files))
        if files != self.staged.files and self.staged.recorded is None:
            self.call_back(FOLDER, "__call__", [files], {})


def _moved(leaf: Any, old: str, new: str) -> Any:
    return leaf.replace(old, new) if type(leaf) is str else leaf


def _input(prompt: object = "") -> str:
    sys.stdout.write(str(prompt))
    if not (line := sys.stdin.readline()):
        raise EOFError("EOF when reading a line")
    return line.removesuffix("\n")
