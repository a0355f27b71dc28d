"""Running all cells, forgivingly: a statement that fails, hangs or exits costs only itself."""

import inspect
import itertools
import os
import re
import resource
import sys
import time
import types
from collections.abc import Callable, Iterator
from contextlib import contextmanager, nullcontext
from functools import cached_property

from IPython.utils.capture import capture_output

from grader.answers.needs import Needs
from grader.answers.search import Answers, Stub
from grader.answers.statements import (
    Broken,
    Statement,
    Translate,
    compiled,
    is_definition,
    register,
    statements_of,
)
from grader.kernel import figures
from grader.kernel.outputs import Outputs, showing_its_value
from grader.protocol.callee import describe_skip
from grader.protocol.messages import DRAWING, Exhausted, Place, RunNotebook, Skipped, Starting
from grader.system.timer import TimeUp, cpu_limit

# After a slow statement has used up `top_level_seconds`, the quick ones below it must still run.
SHARE_AFTER_TIMEOUT = 1 / 20  # of that limit, for each of them
OVERDRAFT = 2  # once the limit is spent so many times over, only definitions run
DRAWING_SHARE = 2  # times that limit, for drawing the answers' outputs, and again for the others
CROWDED_KB = 200 * 1024  # a kernel that has held more is replaced after a timeout
_CAPTURE = re.compile(r"\s*%%capture\b(?: +--[\w-]+)* *(?P<name>\w*)")


class Runner:
    """One run of a notebook. It tells the judge of each statement before it starts on it."""

    def __init__(self, order: RunNotebook, tell: Callable[..., None], translate: Translate) -> None:
        self.order, self.tell, self.translate = order, tell, translate
        self.answers = Answers({name: Stub(*stub) for name, stub in order.stubs.items()}, {})
        self.statements: list[Statement] = []
        self.seconds: dict[Place, float] = {}  # what each statement took
        self.spent = 0.0  # their sum
        self.outputs: Outputs | None = None

    async def run_all(self, pause: Callable[["Runner", int], bool]) -> None:
        """Run the cells, and leave what was asked for in `answers`."""
        for cell, (label, module, source) in enumerate(self.order.cells):
            register(label, source)
            if (cell, 0, 0) not in self.order.avoid:
                with self._attempt((cell, 0, 0), self.order.seconds):
                    self.statements += statements_of(cell, module, source, self.translate)
        for cell, statements in itertools.groupby(self.statements, lambda each: each.cell):
            if cell not in self.order.pauses or pause(self, cell):
                await self._run_cell(list(statements))
        for statement in self.answers.retries():
            await self._run(statement)
        self.answers.settle()

    async def _run_cell(self, statements: list[Statement]) -> None:
        cell, outputs = statements[0].cell, self.outputs
        if outputs:
            outputs.start(cell)
        shows_value = bool(outputs) and not self.order.cells[cell][2].rstrip().endswith(";")
        with self._capturing(cell):
            for statement in statements:
                await self._run(statement, shows_value and statement is statements[-1])
        figures.show()
        if outputs:
            self._draw(outputs, (cell, *DRAWING))
            outputs.send()

    @contextmanager
    def _capturing(self, cell: int) -> Iterator[None]:
        """`%%capture name` keeps what its cell prints. Its statements still run one at a time."""
        _, module, source = self.order.cells[cell]
        magic = _CAPTURE.match(source)
        with capture_output() if magic else nullcontext() as captured:
            yield
        if magic and magic["name"]:
            self._namespace(module)[magic["name"]] = captured

    def _draw(self, outputs: Outputs, place: Place) -> None:
        """Drawing has a budget of its own, so it takes no time from the student's statements."""
        has_time = outputs.seconds[outputs.is_answer] < DRAWING_SHARE * self.order.seconds
        if outputs.needs_drawing and has_time and place not in self.order.avoid:
            spent = self.spent
            with self._attempt(place, self.order.seconds):
                outputs.draw()
            outputs.seconds[outputs.is_answer] += self.seconds[place]
            self.spent = spent

    async def _run(self, statement: Statement, shows_value: bool = False) -> None:
        (cell, module, node), place = statement, statement.place
        label, namespace = self.order.cells[cell][0], self._namespace(module)
        namespace.update(__grader__=True, __file__=label)
        if not self.answers.should_run(statement):
            return
        if isinstance(node, Broken):
            self.tell(describe_skip(place, node.error))
        elif place in self.order.avoid:
            self._charge(place, self.order.avoid[place])
        elif not (allowance := self._allowance(statement)):
            self.tell(Skipped(place, "", "the time for top-level code was used up"))
        else:
            with self._attempt(place, allowance):
                try:
                    code = compiled(showing_its_value(node) if shows_value else node, label)
                    if inspect.iscoroutine(pending := eval(code, namespace)):
                        await pending
                except Exception as error:
                    self.answers.note_failure(statement, error)
                    raise
                self.answers.note_success(statement)
            self.answers.look(module, after=node)

    def _namespace(self, module: str) -> dict[str, object]:
        if module not in self.answers.namespaces:
            if module != "__main__":
                sys.modules[module] = types.ModuleType(module)
            self.answers.namespaces[module] = vars(sys.modules[module])
        return self.answers.namespaces[module]

    def _allowance(self, statement: Statement) -> float:
        """The seconds for a statement. What the answers need has a budget apart from the demos."""
        budget, spent = self.order.seconds, self.spent
        if self.order.pauses:  # a notebook's own tests may need any statement, so each has a budget
            spent = 0
        if is_definition(statement.node):
            return budget
        if spent > budget * SHARE_AFTER_TIMEOUT and statement.place in self._needed:
            spent = sum(self.seconds.get(place, 0) for place in self._needed)
        if self.order.definitions_only or spent >= OVERDRAFT * budget:
            return 0
        return max(budget - spent, budget * SHARE_AFTER_TIMEOUT)

    @cached_property
    def _needed(self) -> set[Place]:
        needs = Needs(self.statements, self.answers.is_stub)
        return {statement.place for statement in needs.of(self.answers.stubs)}

    def _charge(self, place: Place, seconds: float) -> None:
        self.seconds[place] = seconds
        self.spent += seconds

    @contextmanager
    def _attempt(self, place: Place, allowance: float) -> Iterator[None]:
        self.tell(Starting(place, allowance))
        started = time.process_time()
        try:
            with cpu_limit(allowance):
                yield
        except (TimeUp, MemoryError) as error:
            self.tell(Exhausted([]))
            peak = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss  # /proc is closed to a kernel
            if isinstance(error, MemoryError) or peak > CROWDED_KB:
                os._exit(0)  # the judge starts again without this statement, which frees its memory
        except BaseException as error:
            self.tell(describe_skip(place, error))
        self._charge(place, time.process_time() - started)
