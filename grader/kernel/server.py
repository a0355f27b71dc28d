"""Serving the judge's calls, from a fork of the kernel as the notebook left it."""

import contextlib
import os
import posix
import random
import socket
import sys
import threading
from pathlib import Path

from grader.inspection.inspector import Inspector
from grader.kernel.stand_ins import install
from grader.protocol.callee import HOME, Callee, Namespace
from grader.protocol.codec import Send, kind_of
from grader.protocol.messages import Forked, Raised, Returned
from grader.protocol.wire import WIRE, frame, read_frame


def fix_random_seeds(seed: int = 0) -> None:
    """Make code that draws random numbers get the same grade every time."""
    random.seed(seed)
    if numpy := sys.modules.get("numpy"):
        numpy.random.seed(seed)


def fork_servers(control: socket.socket, callee: Callee, checked: Namespace) -> bytes:
    """Start a server on each socket that the judge sends. Returns the byte that it sends next."""
    while (received := socket.recv_fds(control, 1, 1))[1]:
        with socket.socket(fileno=received[1][0]) as line:
            if (server := _fork()) == 0:
                try:
                    control.close()
                    os.register_at_fork(after_in_child=line.close)  # its children must not reply
                    _serve(line, callee, checked)
                finally:
                    os._exit(0)
        os.waitpid(server, 0)
    return received[0]


def _fork() -> int:
    """Fork, once there is room: ended children count against the limit until they are collected."""
    while True:
        with contextlib.suppress(ChildProcessError):
            while os.waitpid(-1, os.WNOHANG)[0]:
                pass
        with contextlib.suppress(BlockingIOError):
            return posix.fork()  # `os.fork` is the student's, with a quota


def _serve(line: socket.socket, callee: Callee, checked: Namespace) -> None:
    line.sendall(frame(WIRE.encode(Forked(os.getpid()))))
    stand_ins, as_checked = WIRE.decode(read_frame(line))
    install(stand_ins, callee, line)
    if as_checked:
        callee.answers.update(checked)
    callee.ask_back, callee.home = _asking(line, callee), Path(os.environ["HOME"], HOME)
    fix_random_seeds()
    inspector = Inspector(callee)
    while True:
        line.sendall(frame(inspector.reply(read_frame(line))))


def _asking(line: socket.socket, callee: Callee) -> Send:
    one_at_a_time, server = threading.RLock(), os.getpid()

    def ask_back(request: bytes) -> bytes:
        if os.getpid() != server:  # a worker process cannot share the socket
            return b""
        with one_at_a_time:
            line.sendall(frame(request))
            # Before it answers, the test's function may use the objects that it was given.
            while kind_of(message := read_frame(line)) not in (Returned, Raised, None):
                line.sendall(frame(callee.reply(message)))
            return message

    return ask_back
