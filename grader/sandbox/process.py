"""One kernel's processes, and the judge's way of waiting on them within their limits."""

import contextlib
import os
import select
import signal
import socket
import time
from collections.abc import Callable
from typing import Any, Self

import psutil

from grader.course.config import Limits
from grader.protocol.plain import WireError
from grader.protocol.stops import Stop, Stopped
from grader.protocol.wire import LENGTH, WIRE, frame
from grader.sandbox.clock import Clock
from grader.sandbox.launcher import Launcher
from grader.sandbox.permits import Permits
from grader.sandbox.scratch import Scratch
from grader.submissions.files import MB, Files

TICK = 0.02  # seconds between looks at a busy kernel
START_SECONDS = 60  # for a kernel to be forked and confined, however busy the machine is
CHANNELS = {"shell_port": 1, "iopub_port": 2}


class KernelProcess:
    """A confined kernel, waiting for its notebook."""

    def __init__(self, launcher: Launcher, files: Files, limits: Limits, deadline: float) -> None:
        self.limits = limits
        self.deadline = deadline  # on the wall clock, for the whole submission
        self.clock = Clock()
        self.time_limit = float("inf")  # on `clock`
        self.permits: Permits | None = None
        self.is_flooding: Callable[[], bool] = lambda: False
        self._next_look = 0.0
        with contextlib.ExitStack() as self._exits:
            own_user = launcher.warm.needs_own_user
            self.scratch = Scratch(launcher.folder, files, limits.files, own_user)
            self._exits.callback(self.scratch.close)
            self._start(launcher)
            self._exits = self._exits.pop_all()

    def _start(self, launcher: Launcher) -> None:
        self.control, theirs = socket.socketpair()
        self._exits.enter_context(self.control)
        with contextlib.ExitStack() as in_transit:  # macOS may drop a socket that is closed early
            paths = [f"{self.scratch.sockets}/kernel-{port}" for port in CHANNELS.values()]
            listeners = (socket.create_server(path, family=socket.AF_UNIX) for path in paths)
            sockets = [in_transit.enter_context(each) for each in (theirs, *listeners)]
            launcher.fork_kernel(self.scratch.home, self.scratch.user, sockets)
            # No student's code has run yet, so this message can be believed.
            self.control.settimeout(START_SECONDS)
            message, descriptors, *_ = socket.recv_fds(self.control, 64, 1)
            self.control.settimeout(None)
        if not message:
            raise RuntimeError("the kernel ended while it was being confined")
        self.process = psutil.Process(WIRE.decode(message[LENGTH.size :]).pid)
        self._exits.callback(self._kill)
        self.clock.watch(self.process)
        for listener in descriptors:  # none where there is no seccomp
            self._exits.callback(os.close, listener)
            self.permits = Permits(
                listener, launcher.warm.syscalls, self.scratch, self.limits, self.clock
            )

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self._exits.close()

    def _kill(self) -> None:
        with contextlib.suppress(OSError):
            os.killpg(self.process.pid, signal.SIGKILL)  # seccomp lets none leave the group

    @property
    def is_overdue(self) -> bool:
        return time.monotonic() > self.deadline

    def allow(self, seconds: float) -> None:
        """From now, wait only until the kernel has used so much more time."""
        self.time_limit = self.clock.read() + seconds

    def send(self, line: socket.socket, data: bytes) -> None:
        """Send a message to a peer that may never read it."""
        rest = frame(data)
        while rest:
            try:
                rest = rest[line.send(rest, socket.MSG_DONTWAIT) :]
            except BlockingIOError:
                self._wait(line, select.POLLOUT)
            except OSError:
                raise Stopped(Stop.CRASHED) from None

    def receive(self, line: socket.socket) -> bytes:
        """The next message from a peer that may send anything, or nothing."""
        self._wait(line, select.POLLIN)
        (length,) = LENGTH.unpack(self._read(line, LENGTH.size))
        if length > self.limits.reply_mb * MB:
            raise Stopped(Stop.TOO_LARGE, self.limits.reply_mb)
        return self._read(line, length)

    def receive_message(self, line: socket.socket) -> Any:
        try:
            return WIRE.decode(self.receive(line))
        except WireError:
            raise Stopped(Stop.GARBLED) from None

    def _read(self, line: socket.socket, length: int) -> bytes:
        data = bytearray()
        while len(data) < length:
            try:
                part = line.recv(length - len(data), socket.MSG_DONTWAIT)
            except BlockingIOError:
                self._wait(line, select.POLLIN)
                continue
            except OSError:
                part = b""
            if not part:
                raise Stopped(Stop.CRASHED)
            data += part
        return bytes(data)

    def _wait(self, line: socket.socket, event: int) -> None:
        """Wait for the socket, meanwhile answering seccomp and keeping the limits."""
        watched = select.poll()
        watched.register(line, event)
        if self.permits:
            watched.register(self.permits.listener, select.POLLIN)
        while True:
            ready = dict(watched.poll(TICK * 1000))
            if not ready:
                self.clock.charge_if_asleep(TICK)
            if (now := time.monotonic()) > self._next_look:
                self._next_look = now + TICK
                if self.clock.read() > self.time_limit or self.is_overdue:
                    raise Stopped(Stop.TOO_SLOW)
                if self.is_flooding():
                    raise Stopped(Stop.GARBLED)
            asking = ready.get(self.permits.listener, 0) if self.permits else 0
            if self.permits and asking & select.POLLIN:
                self.permits.answer()
            if line.fileno() in ready:
                return
            if asking & select.POLLHUP:  # no process is left under the filter
                raise Stopped(Stop.CRASHED)
