"""Stopping a student's endless loop. This uses tracing, since a browser has no signals."""

import io
import sys
import time
from collections.abc import Callable
from contextlib import redirect_stderr, redirect_stdout
from types import FrameType
from typing import Any

from grader.protocol.callee import Callee
from grader.protocol.messages import Exhausted, Reply, Request
from grader.release.selfcheck.loader import OURS
from grader.system.timer import TimeUp

MOST_PRINTED = 600  # characters
STRIDE_PER_SECOND, LONGEST_STRIDE = 25, 100  # lines; a short limit needs a closer watch
PATIENCE = 10  # a busy machine, or sleeping, may stretch the limit on CPU time by this factor


class _TimeUp(TimeUp):
    def __init__(self, resume: Callable[[], None]) -> None:
        self.resume = resume

    def __del__(self) -> None:
        # Raising this switched tracing off. If a bare `except:` swallows it, the loop goes on.
        self.resume()


class Guard(io.TextIOBase):
    """Runs calls under a time limit. Keeps the last one's prints, and the names that all use."""

    def __init__(self, seconds: float) -> None:
        self.seconds = seconds
        self.printed = ""
        self.mentioned: set[str] = set()

    def run(self, call: Callable[[], Any]) -> Any:
        self.printed = ""
        deadline = time.process_time() + self.seconds
        backstop = time.monotonic() + PATIENCE * self.seconds
        # Reading a clock is slow in a browser, so it is done only every so many lines.
        lines_left = stride = min(int(STRIDE_PER_SECOND * self.seconds), LONGEST_STRIDE)
        running = True

        def on_call(frame: FrameType, event: str, value: object) -> Any:
            if frame.f_code.co_filename.startswith(OURS):
                return None
            self.mentioned.update(frame.f_code.co_names)
            return on_line

        def on_line(frame: FrameType, event: str, value: object) -> Any:
            nonlocal lines_left
            lines_left -= 1
            if lines_left < 0:
                if time.process_time() > deadline or time.monotonic() > backstop:
                    raise _TimeUp(resume)
                lines_left = stride
            return on_line

        def resume() -> None:
            if running:
                sys._getframe(2).f_trace = on_line  # the frame that swallowed it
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
