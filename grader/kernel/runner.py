"""Running all cells, forgivingly: a statement that fails, hangs or exits costs only itself."""

import ast
import inspect
import os
import sys
import time
import types
from collections.abc import Callable, Iterator
from contextlib import contextmanager

import psutil

from grader.answers.repairs import one_import_each
from grader.answers.search import Answers, Statement, Stub
from grader.answers.statements import (
    Translate,
    defined_name,
    execute,
    is_definition,
    register,
    split,
)
from grader.protocol.callee import describe_error
from grader.protocol.messages import Exhausted, Place, RunNotebook, Skipped, Starting
from grader.system.timer import TimeUp, cpu_limit

# After a slow statement has used up `top_level_seconds`, the quick ones below it must still run.
SHARE_AFTER_TIMEOUT = 1 / 20  # of that limit, for each of them
OVERDRAFT = 2  # once the limit is spent so many times over, only definitions run
CROWDED_BYTES = 200 * 2**20  # a kernel that holds more after a timeout is replaced


class Runner:
    """One run of a notebook. It tells the judge of each statement before it starts on it."""

    def __init__(self, order: RunNotebook, tell: Callable[..., None], translate: Translate) -> None:
        self.order, self.tell, self.translate = order, tell, translate
        self.answers = Answers({name: Stub(*stub) for name, stub in order.stubs.items()}, {})
        self.spent = OVERDRAFT * order.seconds if order.definitions_only else 0

    async def run_all(self) -> None:
        """Run the cells, and leave what was asked for in `answers`."""
        namespaces = self.answers.namespaces
        for cell, (label, module, source) in enumerate(self.order.cells):
            if module != "__main__" and module not in namespaces:
                sys.modules[module] = types.ModuleType(module)
            namespaces[module] = vars(sys.modules[module])
            namespaces[module].update(__grader__=True, __file__=label)
            register(label, source)
            nodes: list[ast.stmt | SyntaxError] = []
            if (cell, 0, 0) not in self.order.avoid:
                with self._attempt((cell, 0, 0), self.order.seconds):
                    nodes += split(source, self.translate)
            for node in nodes:
                if isinstance(node, SyntaxError):
                    reason = f"SyntaxError in Python {sys.version.split()[0]}: {node.msg}"
                    self.tell(Skipped((cell, node.lineno or 1, 0), "SyntaxError", reason))
                    continue
                for part in one_import_each(node):
                    await self._run(Statement(cell, module, part))
        for statement in self.answers.retries():
            await self._run(statement)
        self.answers.settle()

    async def _run(self, statement: Statement) -> None:
        cell, module, node = statement
        place, budget = (cell, node.lineno, node.col_offset), self.order.seconds
        if defined_name(node) in self.answers.found and self.answers.is_stub(node):
            return
        if place in self.order.avoid:
            self.spent += self.order.avoid[place]
            return
        if is_definition(node):
            allowance = budget
        elif self.spent < OVERDRAFT * budget:
            allowance = max(budget - self.spent, budget * SHARE_AFTER_TIMEOUT)
        else:
            self.tell(Skipped(place, "", "the time for top-level code was used up"))
            return
        with self._attempt(place, allowance):
            try:
                pending = execute(node, self.order.cells[cell][0], self.answers.namespaces[module])
                if inspect.iscoroutine(pending):
                    await pending
            except Exception as error:
                self.answers.note_failure(statement, error)
                raise
            self.answers.note_success(statement)
        self.answers.look(module, after=node)

    @contextmanager
    def _attempt(self, place: Place, allowance: float) -> Iterator[None]:
        self.tell(Starting(place, allowance))
        started = time.process_time()
        try:
            with cpu_limit(allowance):
                yield
        except (TimeUp, MemoryError) as error:
            self.tell(Exhausted([]))
            if isinstance(error, MemoryError) or psutil.Process().memory_info().rss > CROWDED_BYTES:
                os._exit(0)  # the judge starts again without this statement, which frees its memory
        except SystemExit:
            self.tell(Skipped(place, "SystemExit", "it asks Python to exit"))
        except BaseException as error:
            built_in, message = describe_error(error)
            self.tell(Skipped(place, built_in, f"{type(error).__name__}: {message}"))
        self.spent += time.process_time() - started
