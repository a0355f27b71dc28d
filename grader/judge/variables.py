"""What the tests' own modules hold, to tell whether a run has left anything for the next."""

import io
import pickle
import re
from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path
from types import FunctionType, ModuleType
from typing import Any

from grader.answers.statements import imported_modules
from grader.course.source import parse
from grader.system.packages import modules_under

MOST_BYTES = 10**7  # a new fork is quicker than a look at more
# These have no setting or cache that a test could leave changed, by failing halfway, say.
_WITHOUT_STATE = """__future__ bisect collections copy dataclasses enum fractions heapq hypothesis
    itertools json math operator pytest re statistics string textwrap typing unicodedata"""
_FOR_ARRAYS = {"numpy", "pandas"}  # they have, but each goes by one of these words
_THEIR_STATE = re.compile(rb"random|\.sample\(|seterr|set_|option")


class Variables:
    """The values in a folder's modules, as they are now."""

    def __init__(self, folder: Path) -> None:
        self._modules = modules_under(folder)
        self._before = self._values()

    def are_unchanged(self) -> bool:
        return self._values() == self._before

    def can_be_watched(self) -> bool:
        """Not if the tests import `os`, say, and so may change the working folder unseen."""
        paths = [Path(str(module.__file__)) for module in self._modules.values()]
        modules = (name for path in paths for name in imported_modules(parse(path)))
        imported = {name.partition(".")[0] for name in modules}
        if not any(_THEIR_STATE.search(path.read_bytes()) for path in paths):
            imported -= _FOR_ARRAYS
        size = sum(len(value) for value in self._before if isinstance(value, bytes))
        return imported <= {*_WITHOUT_STATE.split(), *self._modules} and size < MOST_BYTES

    def _values(self) -> list[object]:
        values: list[object] = []
        for module in self._modules.values():
            for value in _own_attributes(module).values():
                pickler = _Pickler(pickled := io.BytesIO())
                pickler.modules, pickler.seen = self._modules, set()
                with suppress(Exception):  # such as a lock, which cannot be pickled
                    pickler.dump(value)
                values.append(object() if Iterator in pickler.seen else pickled.getvalue())
        return values


class _Pickler(pickle.Pickler):
    """Looks inside the modules' functions and classes, where pickle would only note a name."""

    modules: dict[str, ModuleType]
    seen: set[object]

    def reducer_override(self, value: Any) -> Any:
        parts: list[object] = []
        if isinstance(value, Iterator):  # there is no telling how much of it is left
            self.seen.add(Iterator)
        elif isinstance(value, FunctionType) and value not in self.seen:
            self.seen.add(value)
            parts.append(_own_attributes(value))  # pytest's marks, with the parameters
            if value.__globals__.get("__name__") in self.modules:
                parts += value.__defaults__, value.__kwdefaults__
                parts += (cell.cell_contents for cell in value.__closure__ or ())
        elif isinstance(value, type) and value.__module__ in self.modules:
            if value not in self.seen:
                self.seen.add(value)
                parts.append(_own_attributes(value))
        # A strategy remembers what it has worked out, which changes no example.
        elif not isinstance(value, FunctionType | ModuleType) and not _is_hypothesis_s(value):
            return NotImplemented
        return list, (parts,)


def _own_attributes(owner: object) -> dict[str, object]:
    ignored = ("__", "@", "_hypothesis")
    return {name: value for name, value in vars(owner).items() if not name.startswith(ignored)}


def _is_hypothesis_s(value: object) -> bool:
    return str(type(value).__module__).startswith("hypothesis.")
