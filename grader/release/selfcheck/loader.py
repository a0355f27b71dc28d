"""Importing modules whose source is in a dict, apart from whatever is installed."""

import builtins
import sys
import types
from typing import Any

OURS = "<handout>"  # starts the file name of all code that is not the student's


class Modules:
    """Modules that import each other by their usual names."""

    def __init__(self, sources: dict[str, str]) -> None:
        self.sources = sources
        self.loaded: dict[str, Any] = {}

    def load(self, name: str) -> Any:
        if name not in self.loaded:
            module = self.new(name)
            exec(
                compile(self.sources[name], module.__name__, "exec", dont_inherit=True),
                vars(module),
            )
            self.loaded[name] = module
        return self.loaded[name]

    def new(self, name: str) -> types.ModuleType:
        """An empty module, whose imports look here first."""
        module = types.ModuleType(f"{OURS} {name}")
        vars(module)["__builtins__"] = vars(builtins) | {"__import__": self._import}
        sys.modules[module.__name__] = module  # dataclasses look for it there
        return module

    def _import(self, name: str, *details: Any, **options: Any) -> Any:
        if name in self.sources or name in self.loaded:
            return self.load(name)
        return __import__(name, *details, **options)


def set_up(notebook: dict[str, Any], plan: dict[str, Any], sources: dict[str, str]) -> Any:
    """Give the notebook's globals `check` and the experiments."""
    modules = Modules(sources)
    return modules.load("grader.release.selfcheck.commands").Commands(notebook, plan, modules)
