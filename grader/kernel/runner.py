"""Running all cells, forgivingly: a statement that fails, hangs or exits costs only itself."""

import __future__

import ast
import inspect
import linecache
import os
import sys
import time
import types
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field
from typing import Any

import psutil

from grader.answers import repairs
from grader.answers.statements import (
    Translate,
    body_fingerprint,
    defined_name,
    is_definition,
    split,
)
from grader.system.timer import TimeUp, cpu_limit

Place = tuple[int, int, int]  # cell, line, column; line 0 is the parsing of the cell
Namespace = dict[str, Any]

_CROWDED = 200 * 2**20
# Annotations are never evaluated, so a type that was not imported costs no function.
_FLAGS = ast.PyCF_ALLOW_TOP_LEVEL_AWAIT | __future__.annotations.compiler_flag


def summarise(error: BaseException) -> str:
    """An exception's message, the same in every run."""
    try:
        return str(error).replace(os.environ.get("HOME", "~"), ".")[:500]
    except Exception:
        return ""


@dataclass
class Runner:
    """One run of a notebook. It tells the judge of each statement before it starts on it."""

    cells: list[tuple[str, str, str]]  # label, module, source
    exercise_of: dict[str, str]  # each name that is asked for, and its exercise's module
    stubs: dict[str, str]  # the `body_fingerprint` of each one's stub
    variables: list[str]  # those of the names that are not functions or classes
    budget: float
    spent: float
    avoid: dict[Place, float]  # what ended or stalled an earlier kernel, and the time it took
    tell: Callable[..., None]
    translate: Translate
    answers: Namespace = field(default_factory=dict)
    namespaces: dict[str, Namespace] = field(default_factory=dict)
    _origins: dict[str, str] = field(default_factory=dict)
    _failed: dict[object, tuple[Place, ast.stmt]] = field(default_factory=dict)

    async def run_all(self) -> None:
        """Run the cells, and leave what was asked for in `answers`."""
        definitions: list[ast.stmt] = []
        for index, (label, module, source) in enumerate(self.cells):
            if module != "__main__" and module not in self.namespaces:
                sys.modules[module] = types.ModuleType(module)
            self.namespaces[module] = vars(sys.modules[module])
            self.namespaces[module].update(__grader__=True, __file__=label)
            linecache.cache[label] = (len(source), None, source.splitlines(keepends=True), label)
            nodes: list[ast.stmt | SyntaxError] = []
            if (index, 0, 0) not in self.avoid:
                with self._attempt((index, 0, 0), self.budget):
                    nodes.extend(split(source, self.translate))
            for node in nodes:
                if isinstance(node, SyntaxError):
                    reason = f"SyntaxError in Python {sys.version.split()[0]}: {node.msg}"
                    self.tell("skipped", (index, node.lineno or 1, 0), reason)
                    continue
                for part in repairs.one_import_each(node):
                    await self._run((index, part.lineno, part.col_offset), part)
                if isinstance(node, ast.FunctionDef | ast.ClassDef):
                    definitions.append(node)
        # Cells may be out of order: what failed may have needed something further down.
        for place, node in list(self._failed.values()):
            namespace = self.namespaces[self.cells[place[0]][1]]
            await self._run(place, repairs.without_unknown_names(node, namespace))
        for namespace in self.namespaces.values():
            repairs.restore_builtins(namespace, definitions)
        for name, answer in self.answers.items():
            for module, namespace in self.namespaces.items():
                if module in ("__main__", self.exercise_of[name]) or name not in namespace:
                    namespace[name] = answer

    async def _run(self, place: Place, node: ast.stmt) -> None:
        label, module, _ = self.cells[place[0]]
        name, namespace = defined_name(node), self.namespaces[module]
        is_stub = name in self.exercise_of and body_fingerprint(node) == self.stubs.get(name)
        if is_stub and name in self.answers:
            return
        if place in self.avoid:
            self.spent += self.avoid[place]
            return
        if is_definition(node):
            allowance = self.budget
        elif self.spent < 2 * self.budget:
            # One long statement must not starve the quick ones below it.
            allowance = max(self.budget - self.spent, self.budget / 20)
        else:
            self.tell("skipped", place, "the time for top-level code was used up")
            return
        with self._attempt(place, allowance):
            try:
                code = compile(ast.Module([node], []), label, "exec", _FLAGS, dont_inherit=True)
                if inspect.iscoroutine(pending := eval(code, namespace)):
                    await pending
            except Exception as error:
                if is_definition(node) or isinstance(error, NameError):
                    self._failed[(module, name) if name else place] = place, node
                raise
            if not is_stub:
                self._failed.pop((module, name), None)
        self._collect_answers(module, is_stub)

    @contextmanager
    def _attempt(self, place: Place, allowance: float) -> Iterator[None]:
        self.tell("starting", place, allowance)
        started = time.process_time()
        try:
            with cpu_limit(allowance):
                yield
        except (TimeUp, MemoryError) as error:
            self.tell("exhausted")
            if isinstance(error, MemoryError) or psutil.Process().memory_info().rss > _CROWDED:
                os._exit(0)  # the judge starts again without it, which frees what it took
        except SystemExit:
            self.tell("skipped", place, "it asks Python to exit")
        except BaseException as error:
            self.tell("skipped", place, f"{type(error).__name__}: {summarise(error)}")
        self.spent += time.process_time() - started

    def _collect_answers(self, module: str, is_stub: bool) -> None:
        """Keep the last function bound to each name, even if `for merge in merges` follows."""
        namespace = self.namespaces[module]
        for name in self.exercise_of.keys() & namespace.keys():
            value = namespace[name]
            is_new = name not in self.answers or value is not self.answers[name]
            # Another module's private helper of the same name does not count.
            belongs = module in (
                "__main__",
                self.exercise_of[name],
                self._origins.get(name, module),
            )
            if is_new and belongs and (callable(value) or name in self.variables):
                self.answers[name] = value
                if not is_stub:
                    self._origins[name] = module
