"""One kernel's processes, and the judge's way of waiting on them within their limits."""

import contextlib
import os
import random
import select
import signal
import socket
import time
from collections.abc import Callable
from typing import Any, Self

import psutil

from grader.course.config import Limits
from grader.protocol.display import MOST_IN_ONE
from grader.protocol.plain import WireError
from grader.protocol.stops import Stop, Stopped
from grader.protocol.wire import LENGTH, WIRE, frame
from grader.sandbox import group
from grader.sandbox.clock import Clock
from grader.sandbox.launcher import Launcher
from grader.sandbox.scratch import Scratch
from grader.sandbox.usage import Usage
from grader.submissions.files import MB, Files
from grader.system.timer import cpu_seconds, uncounted

TICK = 0.02  # seconds between looks at a busy kernel, on average
INSPECTION_SECONDS = 0.1  # between counts of all that it uses, which take longer
START_SECONDS = 60  # for a kernel to be forked and confined, however busy the machine is
SMALLEST_PART = 1024  # bytes; a message comes in smaller parts only if it is dripped on purpose
LONGEST_ACCOUNT = 5 * MOST_IN_ONE  # bytes of a message about the notebook, such as an output
_NO_WAIT = int(socket.MSG_DONTWAIT)
_CHANCE = random.SystemRandom()  # a kernel must not know when to be awake


class KernelProcess:
    """A confined kernel, waiting for its notebook."""

    def __init__(self, launcher: Launcher, files: Files, limits: Limits, seconds: float) -> None:
        self.limits = limits
        self.seconds_left = seconds  # for the whole submission: on `clock`, and the judge's own
        self._end = cpu_seconds() + seconds
        self.clock = Clock()
        self.time_limit = float("inf")  # on `clock`
        self._why_ended, self._why_late = Stopped(Stop.CRASHED), Stopped(Stop.TOO_SLOW)
        self._pause = self._next_look = 0.0
        self._next_inspection = time.monotonic() + INSPECTION_SECONDS
        with contextlib.ExitStack() as self.exits:
            self.scratch = Scratch(launcher.folder, files, launcher.warm)
            self.exits.callback(self.scratch.close)
            self._start(launcher)
            self.exits = self.exits.pop_all()

    def _start(self, launcher: Launcher) -> None:
        self.control, theirs = socket.socketpair()
        self.exits.enter_context(self.control)
        with theirs:  # macOS may drop a socket that is closed while it is on its way
            launcher.fork_kernel(self.scratch.home, self.scratch.user, self.limits, theirs)
            # No student's code has run yet, so this message can be believed.
            self.control.settimeout(START_SECONDS)
            message = self.control.recv(64)
            self.control.settimeout(None)
        if not message:
            raise RuntimeError("the kernel ended while it was being confined")
        self.process = psutil.Process(WIRE.decode(message[LENGTH.size :]).pid)
        self.exits.callback(self._kill)
        self.clock.watch(self.process)
        self._usage = Usage(self.process, self.scratch, self.limits)

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.exits.close()

    def _kill(self) -> None:
        with contextlib.suppress(OSError):
            os.killpg(self.process.pid, signal.SIGKILL)

    @property
    def is_overdue(self) -> bool:
        return self.seconds_left < 0

    def allow(self, seconds: float) -> None:
        """From now, wait only until the kernel has used so much more time."""
        self.time_limit = self.clock.read() + seconds
        self._why_late = Stopped(Stop.TOO_SLOW)

    def send(self, line: socket.socket, data: bytes) -> None:
        """Send a message to a peer that may never read it."""
        rest = frame(data)
        while rest:
            try:
                rest = rest[line.send(rest, _NO_WAIT) :]
            except BlockingIOError:
                self._wait(line, select.POLLOUT)
            except OSError:
                raise self._why_ended from None

    def receive(self, line: socket.socket) -> bytes:
        """The next message from a peer that may send anything, or nothing."""
        is_reply = line is not self.control
        self._wait(line, select.POLLIN, is_reply)
        (length,) = LENGTH.unpack(self._read(line, LENGTH.size))
        if is_reply and length > self.limits.reply_mb * MB:
            raise Stopped(Stop.TOO_LARGE, self.limits.reply_mb)
        if not is_reply and length > LONGEST_ACCOUNT:
            raise Stopped(Stop.GARBLED)
        return self._read(line, length)

    def receive_message(self, line: socket.socket) -> Any:
        try:
            return WIRE.decode(self.receive(line))
        except WireError:
            raise Stopped(Stop.GARBLED) from None

    def _read(self, line: socket.socket, length: int) -> bytes:
        parts = []
        while length:
            try:
                part = line.recv(length, _NO_WAIT)
            except BlockingIOError:
                self._wait(line, select.POLLIN)
                continue
            except OSError:
                part = b""
            if not part:
                raise self._why_ended
            parts.append(part)
            if (length := length - len(part)) and len(part) < SMALLEST_PART:
                self.clock.charge(TICK)  # on a busy machine, such short naps would pass unseen
        return b"".join(parts)

    def _wait(self, line: socket.socket, event: int, for_reply: bool = False) -> None:
        """Wait for the socket, meanwhile keeping the limits. No limit is on the wall clock."""
        watched = select.poll()
        watched.register(line, event)
        while True:
            is_ready = watched.poll(max(0, self._next_look - time.monotonic()) * 1000)
            if time.monotonic() >= self._next_look:
                with uncounted():
                    if not is_ready and self._is_asleep(lambda: for_reply and watched.poll(0)):
                        self.clock.charge(self._pause)
                    self._look()
                # If messages wait, the time may have gone on statements we have yet to hear of.
                is_behind = line is self.control and watched.poll(0)
                if self.is_overdue or (self.clock.read() > self.time_limit and not is_behind):
                    with uncounted():  # too many processes use up the time, and are then the cause
                        self._inspect()
                    raise self._why_late
            if is_ready:
                return

    def _is_asleep(self, has_replied: Callable[[], object]) -> bool:
        """A server that has replied during the look is asleep only to wait for us."""
        if any(map(group.is_awake, reversed(self.clock.watched))) or has_replied():
            return False
        return group.is_asleep(self.process.pid) and not has_replied()

    def _look(self) -> None:
        if time.monotonic() > self._next_inspection:
            self._inspect()
        self._pause = _CHANCE.uniform(0.5, 1.5) * TICK
        self._next_look = time.monotonic() + self._pause
        self.seconds_left = self._end - cpu_seconds() - self.clock.read()

    def _inspect(self) -> None:
        """Charge for all of the kernel's processes, and end them if they use too much."""
        self.clock.catch_up(processes := group.members(self.process.pid))
        if excess := self._usage.excess(processes):
            self._why_ended = self._why_late = Stopped(Stop.OVER_LIMIT, excess)
            group.kill_followers(self.process.pid)  # often enough, and costs only one test
            if self._usage.excess(group.members(self.process.pid)):
                self._kill()
        self._next_inspection = time.monotonic() + INSPECTION_SECONDS
