"""Calling a student's functions, in a server that is replaced after any hang or crash."""

import contextlib
import socket
import time
from collections.abc import Callable

import psutil

from grader.protocol.wire import WireError, pack, unpack
from grader.sandbox.process import CRASHED, GARBLED, TOO_SLOW, KernelProcess, Stopped

_CALLBACK = pack(["callback", None, None, None])[:-3]  # how such a message starts


class Student:
    """The far end of `student.function(...)`."""

    def __init__(self, kernel: KernelProcess | None, reference: Callable[[bytes], bytes]) -> None:
        self._kernel = kernel  # None once it is beyond use
        self._why_gone = "the notebook could not be run to its end"
        self.stood_in: set[str] = set()  # the stand-ins that were in fact called
        self._reference = reference
        self._stand_ins: dict[str, str] = {}
        self._server: tuple[psutil.Process, socket.socket] | None = None
        self._past_servers: set[int] = set()

    def seconds(self) -> float:
        """The time that the student has been charged so far."""
        return self._kernel.clock.read() if self._kernel else 0

    def allow(self, seconds: float) -> None:
        """Let the calls from here on take so long in all."""
        if self._kernel:
            self._kernel.allow(seconds)

    def start_afresh(self, stand_ins: dict[str, str] | None = None) -> None:
        """Go back to the state that the notebook left, with the reference for some functions.

        `stand_ins` gives each one's name, and the container type that it is to return.
        """
        self._stand_ins = stand_ins or {}
        if self._server and self._kernel:
            (process, line), self._server = self._server, None
            self._kernel.clock.forget(process)
            with contextlib.suppress(psutil.Error):
                process.kill()
            line.close()

    def reply(self, request: bytes) -> bytes:
        """The student's reply, not yet checked. Raises `Stopped` if there is none."""
        if not (kernel := self._kernel):
            raise Stopped(self._why_gone)
        if kernel.is_overdue:
            raise Stopped(TOO_SLOW)
        try:
            _, line = self._server or self._start_server(kernel)
            kernel.send(line, request)
            while (reply := kernel.receive(line)).startswith(_CALLBACK):
                kernel.send(line, self._stand_in(kernel, reply))
        except BaseException:
            self.start_afresh(self._stand_ins)
            raise
        return reply

    def _start_server(self, kernel: KernelProcess) -> tuple[psutil.Process, socket.socket]:
        line, theirs = socket.socketpair()
        # A fork of a large notebook is slow, and that is not the next test's fault.
        left = kernel.time_limit - kernel.clock.read()
        kernel.allow(kernel.limits.top_level_seconds)
        if kernel.permits:
            kernel.permits.may_fork = True
        try:
            with theirs:
                socket.send_fds(kernel.control, [b"."], [theirs.fileno()])
                process = psutil.Process(kernel.receive_value(line))
            # Were any other process taken for the server, the real one's time would be free.
            if process.ppid() != kernel.process.pid or process.pid in self._past_servers:
                raise Stopped(GARBLED)
        except (Stopped, OSError, psutil.Error, TypeError, ValueError, OverflowError) as error:
            line.close()
            self._kernel = None
            self._why_gone = str(error) if isinstance(error, Stopped) else CRASHED
            raise Stopped(self._why_gone) from None
        self._past_servers.add(process.pid)
        self._server = process, line
        kernel.clock.watch(process)
        kernel.allow(left)
        kernel.send(line, pack(self._stand_ins))
        return self._server

    def _stand_in(self, kernel: KernelProcess, message: bytes) -> bytes:
        """Answer a call to the reference, if one was offered, on the student's time."""
        started = time.process_time()
        try:
            match unpack(message):
                case [_, str(name), list(arguments), dict(keywords)] if name in self._stand_ins:
                    # Pickles go only this way: the kernel may trust the judge.
                    reply = self._reference(pack(["pickle", name, arguments, keywords]))
                    if unpack(reply)[0] != "absent":
                        self.stood_in.add(name)
                    return reply
        except WireError:
            pass
        finally:
            kernel.clock.charge(time.process_time() - started)
        raise Stopped(GARBLED)
