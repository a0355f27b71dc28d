"""Which files and modules belong to an assignment's `packages`, or to a folder."""

import contextlib
import importlib.metadata
import re
import sys
from collections.abc import Iterable
from pathlib import Path
from types import ModuleType


def package_paths(names: Iterable[str]) -> set[Path]:
    """The top-level files and folders of these distributions, and of those that they need."""
    paths: set[Path] = set()
    seen, waiting = set(), list(names)
    while waiting:
        if (name := waiting.pop()) in seen:
            continue
        seen.add(name)
        with contextlib.suppress(importlib.metadata.PackageNotFoundError):  # not for this system
            package = importlib.metadata.distribution(name)
            tops = {file.parts[0] for file in package.files or []} - {"..", "__pycache__"}
            paths |= {Path(str(package.locate_file(top))) for top in tops}
            needs = [need for need in package.requires or [] if not re.search(";.*extra", need)]
            waiting += [re.split(r"[^\w.-]", need)[0] for need in needs]
    return paths


def module_names(paths: Iterable[Path]) -> list[str]:
    """The names by which these top-level files and folders are imported."""
    names = {path.name.partition(".")[0] for path in paths}
    return sorted(filter(str.isidentifier, names))


def modules_under(folder: Path | str) -> dict[str, ModuleType]:
    """The imported modules whose files lie in a folder."""
    return {
        name: module
        for name, module in list(sys.modules.items())
        if str(getattr(module, "__dict__", {}).get("__file__")).startswith(f"{folder}/")
    }
