"""Calling a student's functions, in a server that is replaced after any hang or crash."""

import socket

import psutil

from grader.protocol.callee import ask_the_test
from grader.protocol.codec import Send, kind_of
from grader.protocol.messages import IN_A_FORK, IN_PLACE, CallBack, CallReference, Forked, SetUp
from grader.protocol.stops import Stop, Stopped
from grader.protocol.wire import WIRE
from grader.sandbox import group
from grader.sandbox.process import KernelProcess


class CallServer:
    """The judge's end of the process that answers `student.function(...)`."""

    def __init__(self, kernel: KernelProcess | None, in_place: bool = False) -> None:
        self.in_place = in_place  # whether the next server should be the kernel itself, not a fork
        self.is_the_kernel = False
        self._kernel = kernel  # None once it cannot fork a server
        self._why_gone = Stopped(Stop.NOT_RUN)
        self._set_up = SetUp({})
        self._server: tuple[psutil.Process, socket.socket] | None = None
        self._past_servers: set[int] = set()

    def seconds(self) -> float:
        """The time that the student has been charged so far."""
        return self._kernel.clock.read() if self._kernel else 0

    def allow(self, seconds: float) -> None:
        """Let the calls from here on take so long in all."""
        if self._kernel:
            self._kernel.allow(seconds)

    def start_afresh(self, set_up: SetUp | None = None) -> None:
        """Go back to the state that the notebook left. The next server starts with `set_up`."""
        self._set_up = set_up or self._set_up
        if self._server and self._kernel:
            (process, line), self._server = self._server, None
            if not self.is_the_kernel:
                self._kernel.clock.forget(process)
                group.kill_followers(self._kernel.process.pid)
            line.close()

    def send(self, request: bytes, stand_in: Send | None = None) -> bytes:
        """The student's reply, not yet checked. Raises `Stopped` if there is none."""
        if not (kernel := self._kernel):
            raise self._why_gone
        if kernel.is_overdue:
            raise Stopped(Stop.TOO_SLOW)
        try:
            _, line = self._server or self._start_server(kernel)
            kernel.send(line, request)
            answerers = {CallReference: stand_in, CallBack: ask_the_test}
            while answer := answerers.get(kind_of(reply := kernel.receive(line))):
                kernel.send(line, answer(reply))
        except BaseException:
            self.start_afresh()
            raise
        return reply

    def _start_server(self, kernel: KernelProcess) -> tuple[psutil.Process, socket.socket]:
        line, theirs = socket.socketpair()
        kernel.exits.enter_context(line)
        # A fork of a large notebook is slow, and that is not the next test's fault.
        left = kernel.time_limit - kernel.clock.read()
        kernel.allow(kernel.limits.top_level_seconds)
        try:
            with theirs:
                where = IN_PLACE if self.in_place else IN_A_FORK
                socket.send_fds(kernel.control, [where], [theirs.fileno()])
                forked = kernel.receive_message(line)
            if not isinstance(forked, Forked):
                raise Stopped(Stop.GARBLED)
            process = psutil.Process(forked.pid)
            self.is_the_kernel = self.in_place and process == kernel.process
            # If the judge watched some other process, the real server's time would be free.
            is_new = process.ppid() == kernel.process.pid and process.pid not in self._past_servers
            if not (is_new or self.is_the_kernel):
                raise Stopped(Stop.GARBLED)
        except (Stopped, OSError, psutil.Error, ValueError, OverflowError) as error:
            line.close()
            self._kernel = None
            self._why_gone = error if isinstance(error, Stopped) else Stopped(Stop.CRASHED)
            raise self._why_gone from None
        self._server = process, line
        if self.is_the_kernel:
            kernel.allow(left)
            return self._server
        self._past_servers.add(process.pid)
        kernel.clock.watch(process)
        if len(self._past_servers) > 1:  # nor is the time that the last server took to end
            kernel.clock.catch_up([kernel.process, process])
        kernel.allow(left)
        kernel.send(line, WIRE.encode(self._set_up))
        return self._server
