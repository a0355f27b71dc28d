"""Running a student's cells in a kernel, again if one of them takes the kernel down."""

import asyncio
import concurrent.futures.thread  # noqa: F401  # or each fork would import it
import contextlib
import logging
import socket
import sys
from collections.abc import Callable, Iterator
from dataclasses import dataclass, field

import nbformat
import psutil
import zmq
import zmq.asyncio
from jupyter_client.asynchronous.client import AsyncKernelClient
from jupyter_client.session import Session
from nbclient import NotebookClient

from grader.answers.search import Stub
from grader.checking.values import printable
from grader.course.config import Assignment
from grader.protocol.display import MOST_IN_ONE, NOTE
from grader.protocol.messages import (
    DRAWING,
    RUN_CELL,
    SKIP_CELL,
    Done,
    Exhausted,
    Paused,
    Place,
    RunNotebook,
    Skipped,
    Starting,
)
from grader.protocol.stops import Stop, Stopped
from grader.protocol.wire import WIRE
from grader.result import Cell, Output
from grader.sandbox.launcher import Launcher
from grader.sandbox.outputs import ARRIVAL_SECONDS, collected
from grader.sandbox.process import CHANNELS, KernelProcess
from grader.submissions.files import MB, Files

RESTARTS = 8  # after so many, only definitions run; after twice as many, nothing does
GRACE = 0.5  # seconds in which the kernel may stop a statement by itself
START_SECONDS = 10  # for the kernel to reach the first statement
MOST_NOTES = 20
MOST_SKIPPED = 100_000  # more can only come from forged messages
# To send a long message without copying it, ZeroMQ would start a thread and a second context.
_SESSION = Session(key=b"", check_pid=False, copy_threshold=sys.maxsize)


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
                order = self._order(definitions_only=attempt >= RESTARTS)
                if has_run := asyncio.run(self._execute(kernel, order)):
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

    def _order(self, definitions_only: bool) -> str:
        """What nbclient sends as the code to run."""
        cells = [(cell.label, cell.module, cell.source) for cell in self.cells]
        seconds = self.assignment.limits.top_level_seconds
        labels = self.answers or ()
        order = RunNotebook(
            cells,
            self.stubs,
            float(seconds),
            definitions_only,
            self._avoid,
            [*self.pauses],
            keeps_outputs=self.answers is not None,
            answers=[index for index, cell in enumerate(self.cells) if cell.label in labels],
        )
        return WIRE.encode(order).decode("latin-1")

    async def _execute(self, kernel: KernelProcess, order: str) -> bool:
        """Have nbclient run the order. Jupyter's messages can be forged, so none is believed."""
        context = zmq.asyncio.Context()
        # JSON may take six bytes for a character.
        context.setsockopt(zmq.MAXMSGSIZE, MB // 16 if self.answers is None else 7 * MOST_IN_ONE)
        context.setsockopt(zmq.RCVHWM, 4)
        # Never reconnect. With -1, ZeroMQ aborts us if the kernel ends between a message's parts.
        context.setsockopt(zmq.RECONNECT_IVL, 10**9)
        context.setsockopt(zmq.SNDTIMEO, 0)  # or a send to a dead kernel would wait for ever
        address = f"{kernel.scratch.sockets}/kernel"
        cell = nbformat.from_dict({"cell_type": "code", "source": order, "metadata": {}})
        client = NotebookClient(nbformat.from_dict({"cells": [cell]}), record_timing=False)
        client.iopub_timeout = ARRIVAL_SECONDS
        client.log = logging.Logger("unheard", logging.CRITICAL)
        client.kc = AsyncKernelClient(
            context=context, session=_SESSION, transport="ipc", ip=address, **CHANNELS
        )
        running = asyncio.create_task(client.async_execute_cell(cell, 0))
        try:
            has_run = await asyncio.to_thread(self._follow, kernel)
            if has_run and self.answers is not None:
                self._keep(await collected(cell.outputs, kernel.is_flooding))
            return has_run
        finally:
            for task in asyncio.all_tasks() - {asyncio.current_task()}:
                task.cancel()
            await asyncio.gather(running, return_exceptions=True)
            context.destroy(linger=0)
            kernel.is_flooding = lambda: False

    def _keep(self, outputs: dict[int, list[Output]] | None) -> None:
        """Keep each cell's outputs, and after them why any of its statements was skipped."""
        lost = Output(kind=NOTE, content="The kernel did not send its outputs.")
        for index, cell in enumerate(self.cells):
            self.outputs[cell.label] = [lost] if outputs is None else outputs.get(index, [])
        for place, skip in sorted(self.skipped.items()):
            what = "Not drawn" if place[1:] == DRAWING else f"Skipped line {place[1]}"
            note = Output(kind=NOTE, content=f"{what}: {skip.reason}")
            self.outputs[self.cells[place[0]].label].append(note)
        self.skipped = {place: skip for place, skip in self.skipped.items() if place[1:] != DRAWING}
        self.answers = None

    def _follow(self, kernel: KernelProcess) -> bool:
        """Follow the kernel from statement to statement. Returns whether it reached the end."""
        budget = self.assignment.limits.top_level_seconds
        judge = psutil.Process()
        most_memory = judge.memory_info().rss + 64 * MB
        # ZeroMQ keeps each part of a message until the last, which a kernel need never send.
        kernel.is_flooding = lambda: judge.memory_info().rss > most_memory
        place: Place | None = None
        started = 0.0
        kernel.allow(START_SECONDS)
        try:
            while len(self.skipped) < MOST_SKIPPED:
                match kernel.receive_message(kernel.control):
                    case Starting(where, allowance):
                        place, started = self._place(where), kernel.clock.read()
                        kernel.allow(max(0, min(budget, allowance)) + GRACE)
                        self.skipped.pop(place, None)
                    case Skipped(where, exception, reason, undefined):
                        reason = printable(reason, 200)
                        skip = Skipped(where, exception[:80], reason, undefined[:80])
                        self.skipped[self._place(where)] = skip
                    case Exhausted() if place:
                        self.skipped[place] = Skipped(
                            place, "", self._reason(Stopped(Stop.TOO_SLOW))
                        )
                        self._avoid[place] = kernel.clock.read() - started
                    case Paused(cell, has_workers) if cell in self.pauses:
                        place, self.has_workers = (cell, 1, 0), has_workers
                        answer = RUN_CELL if self.pauses[cell](kernel) else SKIP_CELL
                        with contextlib.suppress(OSError):  # it has ended, or does not read
                            kernel.control.send(answer, socket.MSG_DONTWAIT)
                        started = kernel.clock.read()
                        kernel.allow(budget)
                    case Done(changed, has_workers):
                        self.changed_since_check, self.has_workers = changed, has_workers
                        self.has_ended = True
                        return True
                    case _:
                        break
            raise Stopped(Stop.GARBLED)
        except Stopped as stopped:
            if place is None and not kernel.is_overdue:
                raise RuntimeError(f"before the notebook began, {stopped}") from None
            if place and place not in self._avoid:
                self.skipped[place] = Skipped(place, "", self._reason(stopped))
                self._avoid[place] = kernel.clock.read() - started
            return False

    def _reason(self, stopped: Stopped) -> str:
        if stopped.reason is not Stop.TOO_SLOW:
            return str(stopped)
        seconds, mb = self.assignment.limits.top_level_seconds, self.assignment.limits.memory_mb
        return f"{stopped} (code outside functions gets {seconds:g} s and {mb} MB)"

    def _place(self, where: object) -> Place:
        match where:
            case (int(cell), int(line), int(column)) if 0 <= cell < len(self.cells):
                if max(abs(line), abs(column)) < 10**9:
                    return cell, line, column
        raise Stopped(Stop.GARBLED)
