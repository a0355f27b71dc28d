"""Running a student's cells in a kernel, again if one of them takes the kernel down."""

import contextlib
import socket
from collections.abc import Callable, Iterator
from dataclasses import dataclass, field

from grader.answers.search import Stub
from grader.checking.values import printable
from grader.course.config import Assignment
from grader.protocol.display import KINDS, MOST_BYTES, MOST_IN_A_CELL, NOTE
from grader.protocol.messages import (
    DRAWING,
    RUN_CELL,
    SKIP_CELL,
    Done,
    Exhausted,
    Paused,
    Place,
    RunNotebook,
    Shown,
    Skipped,
    Starting,
)
from grader.protocol.stops import Stop, Stopped
from grader.result import Cell, Output
from grader.sandbox.client import execute
from grader.sandbox.launcher import Launcher
from grader.sandbox.process import KernelProcess
from grader.submissions.files import Files

RESTARTS = 8  # after so many, only definitions run; after twice as many, nothing does
GRACE = 0.5  # seconds in which the kernel may stop a statement by itself
START_SECONDS = 10  # for the kernel to reach the first statement
MOST_NOTES = 20
MOST_SKIPPED = 100_000  # more can only come from forged messages


@dataclass
class NotebookRun:
    """The attempts to run one notebook, and what had to be skipped."""

    assignment: Assignment
    stubs: dict[str, Stub]
    cells: list[Cell]
    skipped: dict[Place, Skipped] = field(default_factory=dict)
    changed_since_check: list[str] = field(default_factory=list)  # exercises
    has_ended: bool = False  # whether a kernel has reached the notebook's end
    has_workers: bool = False  # whether a thread or a process of the notebook is running by now
    seconds_left: float = 0  # of those that `kernel` was given, once it has ended
    # What to do when the kernel reaches a cell. Each returns whether that cell should run.
    pauses: dict[int, Callable[[KernelProcess], bool]] = field(default_factory=dict)
    # To keep the outputs of the next run, set this to the labels of the cells that are marked.
    answers: set[str] | None = None
    outputs: dict[str, list[Output]] = field(default_factory=dict)  # by the cell's label
    _avoid: dict[Place, float] = field(default_factory=dict)
    _place: Place | None = None  # of the statement that is running
    _started: float = 0  # when that began, on the kernel's clock

    def __post_init__(self) -> None:
        self.cells = [cell for cell in self.cells if cell.is_code]

    @contextlib.contextmanager
    def kernel(
        self, launcher: Launcher, files: Files, seconds: float
    ) -> Iterator[KernelProcess | None]:
        """A kernel in the state that the notebook leaves, or None if it always ends the kernel."""
        root = self.assignment.root
        data = {path.name: (root / path).read_bytes() for path in self.assignment.data}
        own = {name: files[name] for name in files if name.partition("/")[0] not in data}
        for attempt in range(2 * RESTARTS):
            with KernelProcess(launcher, own | data, self.assignment.limits, seconds) as kernel:
                if has_run := self._execute(kernel, definitions_only=attempt >= RESTARTS):
                    yield kernel
            seconds = self.seconds_left = kernel.seconds_left
            if has_run:
                return
            if kernel.is_overdue:
                break
        yield None

    @property
    def notes(self) -> list[str]:
        """What was skipped and why."""
        notes = [
            f"Skipped {self.cells[cell].label}{f', line {line}' if line else ''}: {reason}"
            for (cell, line, _), _, reason, _ in sorted(self.skipped.values())
        ]
        if len(notes) > MOST_NOTES:
            notes[MOST_NOTES:] = [f"Skipped {len(notes) - MOST_NOTES} more statements."]
        return notes

    def _execute(self, kernel: KernelProcess, definitions_only: bool) -> bool:
        """Returns whether the kernel reached the end."""
        labels = self.answers or ()
        order = RunNotebook(
            [(cell.label, cell.module, cell.source) for cell in self.cells],
            self.stubs,
            float(self.assignment.limits.top_level_seconds),
            definitions_only,
            self._avoid,
            [*self.pauses],
            keeps_outputs=self.answers is not None,
            answers=[index for index, cell in enumerate(self.cells) if cell.label in labels],
        )
        self._place = None
        kernel.allow(START_SECONDS)
        try:
            outputs = execute(kernel, order, self._follow(kernel))
        except Stopped as stopped:
            if self._place is None and not kernel.is_overdue:
                raise RuntimeError(f"before the notebook began, {stopped}") from None
            if self._place and self._place not in self._avoid:
                self._give_up(self._place, kernel, stopped)
            return False
        if order.keeps_outputs:
            self._keep(outputs)
        return True

    def _keep(self, outputs: list[tuple[int, Output]]) -> None:
        """Keep each cell's outputs, and after them why any of its statements was skipped."""
        self.outputs |= {cell.label: [] for cell in self.cells}
        for index, output in outputs:
            self.outputs[self.cells[index].label].append(output)
        for place, skip in sorted(self.skipped.items()):
            what = "Not drawn" if place[1:] == DRAWING else f"Skipped line {place[1]}"
            note = Output(kind=NOTE, content=f"{what}: {skip.reason}")
            self.outputs[self.cells[place[0]].label].append(note)
        self.skipped = {place: skip for place, skip in self.skipped.items() if place[1:] != DRAWING}
        self.answers = None

    def _follow(self, kernel: KernelProcess) -> Iterator[Shown]:
        """Follow the kernel from statement to statement. Raises `Stopped` short of the end."""
        budget = self.assignment.limits.top_level_seconds
        # An honest kernel keeps well within these.
        room = 3 * MOST_BYTES * (self.answers is not None)
        counts = dict.fromkeys(range(len(self.cells)), 0)
        while len(self.skipped) < MOST_SKIPPED:
            match kernel.receive_message(kernel.control):
                case Starting(where, allowance):
                    self._place, self._started = self._checked(where), kernel.clock.read()
                    kernel.allow(max(0, min(budget, allowance)) + GRACE)
                    self.skipped.pop(self._place, None)
                case Skipped(where, exception, reason, undefined):
                    skip = Skipped(where, exception[:80], printable(reason, 200), undefined[:80])
                    self.skipped[self._checked(where)] = skip
                case Exhausted() if self._place:
                    self._give_up(self._place, kernel, Stopped(Stop.TOO_SLOW))
                case Shown(cell, kind, content) as shown if kind in KINDS and cell in counts:
                    room, counts[cell] = room - len(content), counts[cell] + 1
                    if room > 0 and counts[cell] <= 3 * MOST_IN_A_CELL:
                        yield shown
                case Paused(cell, has_workers) if cell in self.pauses:
                    self._place, self.has_workers = (cell, 1, 0), has_workers
                    answer = RUN_CELL if self.pauses[cell](kernel) else SKIP_CELL
                    with contextlib.suppress(OSError):  # it has ended, or does not read
                        kernel.control.send(answer, socket.MSG_DONTWAIT)
                    self._started = kernel.clock.read()
                    kernel.allow(budget)
                case Done(changed, has_workers):
                    self.changed_since_check, self.has_workers = changed, has_workers
                    self.has_ended = True
                    return
                case _:
                    break
        raise Stopped(Stop.GARBLED)

    def _give_up(self, place: Place, kernel: KernelProcess, stopped: Stopped) -> None:
        """Skip the statement that is running, in any later kernel too."""
        limits, reason = self.assignment.limits, str(stopped)
        if stopped.reason is Stop.TOO_SLOW:
            seconds, mb = limits.top_level_seconds, limits.memory_mb
            reason += f" (code outside functions gets {seconds:g} s and {mb} MB)"
        self.skipped[place] = Skipped(place, "", reason)
        self._avoid[place] = kernel.clock.read() - self._started

    def _checked(self, where: object) -> Place:
        match where:
            case (int(cell), int(line), int(column)) if 0 <= cell < len(self.cells):
                if max(abs(line), abs(column)) < 10**9:
                    return cell, line, column
        raise Stopped(Stop.GARBLED)
