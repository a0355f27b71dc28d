"""Running a student's cells in a kernel, again if one of them takes the kernel down."""

import asyncio
import concurrent.futures.thread  # noqa: F401  # or each fork would import it
import contextlib
import json
import logging
from collections.abc import Iterator
from dataclasses import dataclass, field

import nbformat
import psutil
import zmq
import zmq.asyncio
from jupyter_client.asynchronous.client import AsyncKernelClient
from nbclient import NotebookClient

from grader.course.config import Assignment
from grader.course.stubs import Stub
from grader.kernel.runner import Place
from grader.result import Cell, printable
from grader.sandbox.launcher import Launcher
from grader.sandbox.process import CHANNELS, GARBLED, TOO_SLOW, KernelProcess, Stopped
from grader.submissions.files import MB, Files

RESTARTS = 8  # after so many, only definitions run; after twice as many, nothing does
GRACE = 0.5  # seconds in which the kernel may stop a statement by itself
MOST_NOTES = 20


@dataclass
class NotebookRun:
    """The attempts to run one notebook, and what had to be skipped."""

    assignment: Assignment
    stubs: dict[str, Stub]
    cells: list[Cell]
    _skipped: dict[Place, str] = field(default_factory=dict)
    _avoid: dict[Place, float] = field(default_factory=dict)

    def __post_init__(self) -> None:
        self.cells = [cell for cell in self.cells if cell.is_code]

    @contextlib.contextmanager
    def kernel(
        self, launcher: Launcher, files: Files, deadline: float
    ) -> Iterator[KernelProcess | None]:
        """A kernel in the state that the notebook leaves, or None if it always ends the kernel."""
        data = {it.name: (self.assignment.root / it).read_bytes() for it in self.assignment.data}
        own = {name: it for name, it in files.items() if name.partition("/")[0] not in data}
        for attempt in range(2 * RESTARTS):
            with KernelProcess(launcher, own | data, self.assignment.limits, deadline) as kernel:
                order = self._order(definitions_only=attempt >= RESTARTS)
                if asyncio.run(self._execute(kernel, order)):
                    yield kernel
                    return
                if kernel.is_overdue:
                    break
        yield None

    @property
    def notes(self) -> list[str]:
        """What was skipped and why."""
        notes = [
            f"Skipped {self.cells[cell].label}{f', line {line}' if line else ''}: {reason}"
            for (cell, line, _), reason in sorted(self._skipped.items())
        ]
        if len(notes) > MOST_NOTES:
            notes[MOST_NOTES:] = [f"Skipped {len(notes) - MOST_NOTES} more statements."]
        return notes

    def _order(self, definitions_only: bool) -> str:
        """The arguments of the kernel's `Runner`."""
        budget = self.assignment.limits.top_level_seconds
        return json.dumps(
            {
                "cells": [(cell.label, cell.module, cell.source) for cell in self.cells],
                "exercise_of": self.assignment.exercise_of,
                "stubs": {name: stub.body_fingerprint for name, stub in self.stubs.items()},
                "variables": [name for name, stub in self.stubs.items() if stub.kind == "variable"],
                "budget": budget,
                "spent": 2 * budget if definitions_only else 0,
                "avoid": list(self._avoid.items()),
            }
        )

    async def _execute(self, kernel: KernelProcess, order: str) -> bool:
        """Have nbclient run the order. Jupyter's messages can be forged, so none is believed."""
        context = zmq.asyncio.Context()
        context.setsockopt(zmq.MAXMSGSIZE, MB // 16)
        context.setsockopt(zmq.RCVHWM, 16)
        context.setsockopt(zmq.RECONNECT_IVL, -1)
        context.setsockopt(zmq.SNDTIMEO, 0)  # or a send to a dead kernel would wait for ever
        address = f"{kernel.scratch.sockets}/kernel"
        cell = nbformat.from_dict({"cell_type": "code", "source": order, "metadata": {}})
        client = NotebookClient(nbformat.from_dict({"cells": [cell]}), record_timing=False)
        client.log = logging.Logger("unheard", logging.CRITICAL)
        client.kc = AsyncKernelClient(context=context, transport="ipc", ip=address, **CHANNELS)
        client.kc.session.key = b""
        running = asyncio.create_task(client.async_execute_cell(cell, 0))
        try:
            return await asyncio.to_thread(self._follow, kernel)
        finally:
            for task in asyncio.all_tasks() - {asyncio.current_task()}:
                task.cancel()
            await asyncio.gather(running, return_exceptions=True)
            context.destroy(linger=0)
            kernel.is_flooding = lambda: False

    def _follow(self, kernel: KernelProcess) -> bool:
        """Listen to the kernel's account of its statements. Returns whether it got through."""
        budget = self.assignment.limits.top_level_seconds
        judge = psutil.Process()
        most_memory = judge.memory_info().rss + 64 * MB
        # ZeroMQ would store a message of endless parts.
        kernel.is_flooding = lambda: judge.memory_info().rss > most_memory
        place: Place | None = None
        started = 0.0
        kernel.allow(10)  # for the kernel to get going
        try:
            while len(self._skipped) < 100_000:
                match kernel.receive_value(kernel.control):
                    case ["starting", where, float(allowance) | int(allowance)]:
                        place, started = self._place(where), kernel.clock.read()
                        kernel.allow(max(0, min(budget, allowance)) + GRACE)
                        self._skipped.pop(place, None)
                    case ["skipped", where, str(reason)]:
                        self._skipped[self._place(where)] = printable(reason, 200)
                    case ["exhausted"] if place:
                        self._skipped[place] = TOO_SLOW
                        self._avoid[place] = kernel.clock.read() - started
                    case ["done"]:
                        return True
                    case _:
                        break
            raise Stopped(GARBLED)
        except Stopped as stopped:
            if place is None and not kernel.is_overdue:
                raise RuntimeError(f"before the notebook began, {stopped}") from None
            if place and place not in self._avoid:
                self._skipped[place] = str(stopped)
                self._avoid[place] = kernel.clock.read() - started
            return False

    def _place(self, where: object) -> Place:
        match where:
            case (int(cell), int(line), int(column)) if 0 <= cell < len(self.cells):
                if max(abs(line), abs(column)) < 10**9:
                    return cell, line, column
        raise Stopped(GARBLED)
