"""What a student's code may import, and what it gets in place of a progress bar."""

import sys
from collections.abc import Collection, Iterator
from pathlib import Path
from types import ModuleType
from typing import Any

_TQDM = ["", ".auto", ".autonotebook", ".notebook", ".std", ".contrib", ".contrib.concurrent"]
_OTHER_BARS = ["alive_progress", "fastprogress", "fastprogress.fastprogress", "progressbar"]
PROGRESS_MODULES = [*(f"tqdm{part}" for part in _TQDM), *_OTHER_BARS, "rich.progress"]


def is_students_own(module: str) -> bool:
    """Whether `import module` finds a file in the working folder, or in one below it."""
    top = module.partition(".")[0]
    folders = {Path(entry).resolve() for entry in ["", *sys.path] if "-packages" not in entry}
    own = (folder for folder in folders if folder.is_relative_to(Path.cwd()))
    is_there = any((folder / f"{top}.py").exists() or (folder / top).is_dir() for folder in own)
    return is_there and top not in sys.stdlib_module_names


def is_allowed(module: str, packages: Collection[str]) -> bool:
    """`packages` has the top-level modules of the assignment's packages."""
    top = module.partition(".")[0]
    is_standard = top in sys.stdlib_module_names or top.startswith(("_sysconfigdata", "__main__"))
    return is_standard or top in ("IPython", *packages) or is_students_own(module)


def refusal(module: str) -> ModuleNotFoundError:
    """A forbidden package looks absent, so that `except ImportError` works."""
    top = module.partition(".")[0]
    reason = "it is not among the packages that this assignment allows, or the files handed in"
    return ModuleNotFoundError(f"No module named {top!r}: {reason}", name=top)


class SilentBar:
    """Any library's progress bar. It passes its items on, and ignores everything else."""

    n = total = elapsed = 0
    finished = False

    def __init__(self, iterable: Any = (), *_: object, **options: Any) -> None:
        self._items = options.get("sequence", options.get("it", iterable))
        self.total = options.get("total") or 0

    def __iter__(self) -> Iterator[Any]:
        yield from self._items

    def __len__(self) -> int:
        return len(self._items)

    def __call__(self, *arguments: Any, **options: Any) -> "SilentBar":
        return SilentBar(*arguments, **options)

    def __getattr__(self, name: str) -> "SilentBar":
        if name.startswith("_"):
            raise AttributeError(name)
        return self

    def __enter__(self) -> "SilentBar":
        return self

    def __exit__(self, *_: object) -> None:
        pass


def progress_modules() -> dict[str, ModuleType]:
    """Stand-ins for the libraries of progress bars, in which every other name is a `SilentBar`."""
    bar = SilentBar()
    helpers = {
        **dict.fromkeys(["trange", "tnrange"], lambda *ends, **_: bar(range(*ends))),
        **dict.fromkeys(["process_map", "thread_map"], lambda *given, **_: list(map(*given))),
        "tenumerate": lambda items, start=0, **_: enumerate(items, start),
        "tzip": lambda *given, **_: zip(*given),
    }
    modules = {name: ModuleType(name) for name in PROGRESS_MODULES}
    for name, module in modules.items():
        vars(module).update(helpers, tqdm=bar, __getattr__=bar.__getattr__)
        parent, _, child = name.rpartition(".")
        if parent in modules:
            setattr(modules[parent], child, module)
    return modules
