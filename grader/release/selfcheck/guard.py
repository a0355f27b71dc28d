"""Stopping a student's endless loop. This uses tracing, since a browser has no signals.

The limit counts steps, which are lines run, so that a slow machine reaches the same verdict.
"""

import inspect
import io
import sys
import time
from collections.abc import Callable
from contextlib import redirect_stderr, redirect_stdout
from pathlib import Path
from types import FrameType
from typing import Any

from grader.inspection.watcher import OutOfSteps
from grader.protocol.callee import Callee
from grader.protocol.messages import Exhausted, Reply, Request
from grader.release.selfcheck.loader import OURS
from grader.system.timer import TimeUp

MOST_PRINTED = 600  # characters
STEPS_PER_SECOND = 5_000_000  # about what a fast machine manages while it is traced
STRIDE = 50  # steps between looks at the clock, which is slow to read in a browser
# A loop whose steps sleep or copy long lists is stopped by the clock instead: after this many
# times its seconds on a fast machine, and as many times later as this machine is slower.
PATIENCE = 3
ADDITIONS_PER_SECOND = 100_000_000  # by `sum`, on that fast machine
# An import, or compiling a pattern, is no step of the student's.
_NOT_COUNTED = (OURS, "<frozen ", str(Path(inspect.__file__).parent))


class Guard(io.TextIOBase):
    """Runs calls under a limit. Keeps the last one's prints, and the names that all use."""

    def __init__(self, seconds: float) -> None:
        self.seconds = seconds
        self.heartbeat: Callable[[], object] = lambda: None  # called often while a call runs
        self.printed = ""
        self.mentioned: set[str] = set()
        self.stopped_after = ""  # such as "10,000,000 steps"
        self.has_slow_steps = False  # so only the clock could stop it

    def run(self, call: Callable[[], Any]) -> Any:
        self.printed = ""
        started, patience = time.monotonic(), PATIENCE * self.seconds
        most_steps = int(STEPS_PER_SECOND * self.seconds)
        steps, next_look, slowness = 0, STRIDE, 1.0
        running = True

        def on_call(frame: FrameType, event: str, value: object) -> Any:
            if frame.f_code.co_filename.startswith(_NOT_COUNTED):
                return None
            self.mentioned.update(frame.f_code.co_names)
            return on_line

        def on_line(frame: FrameType, event: str, value: object) -> Any:
            nonlocal steps
            steps += 1
            if steps > next_look:
                look()
            return on_line

        def look() -> None:
            nonlocal next_look, slowness
            self.heartbeat()
            waited = time.monotonic() - started
            if waited > patience * slowness:
                slowness = max(slowness, _slowness())
            if steps > most_steps or waited > patience * slowness:
                self.has_slow_steps = steps <= most_steps
                self.stopped_after = (
                    f"{waited:.1f} s" if self.has_slow_steps else f"{most_steps:,} steps"
                )
                raise OutOfSteps(resume)
            next_look = steps + STRIDE

        def resume(frame: FrameType) -> None:
            if running:
                frame.f_trace = on_line
                sys.settrace(on_call)

        debugger = sys.gettrace()
        with redirect_stdout(self), redirect_stderr(self):
            sys.settrace(on_call)
            try:
                return call()
            finally:
                running = False
                sys.settrace(debugger)

    def write(self, text: str) -> int:
        self.printed += text[: MOST_PRINTED - len(self.printed)]
        return len(text)


def _slowness() -> float:
    """How many times slower than a fast machine this one is just now."""
    additions, started = 2_000_000, time.monotonic()
    sum(range(additions))
    return (time.monotonic() - started) * ADDITIONS_PER_SECOND / additions


class GuardedCallee(Callee):
    """Answers requests in the notebook's own process, as a call server does under the grader."""

    guard: Guard

    def perform(self, request: Request, target: Any) -> Any:
        return self.guard.run(lambda: Callee.perform(self, request, target))

    def answer(self, request: Request) -> Reply:
        try:
            return super().answer(request)
        except TimeUp as stop:
            return Exhausted(self.trace(stop))
