"""Serving the judge's calls, from a fork of the kernel as the notebook left it."""

import contextlib
import os
import posix
import random
import socket
import sys
from typing import NoReturn

from grader.inspection.inspector import Inspector
from grader.kernel.stand_ins import install
from grader.protocol.callee import Callee, Namespace
from grader.protocol.messages import Forked
from grader.protocol.wire import WIRE, frame, read_frame


def fix_random_seeds() -> None:
    """Make code that draws random numbers get the same grade every time."""
    random.seed(0)
    if numpy := sys.modules.get("numpy"):
        numpy.random.seed(0)


def fork_servers(control: socket.socket, callee: Callee, checked: Namespace) -> NoReturn:
    """Start a server on each socket that the judge sends. This process never changes again."""
    while descriptors := socket.recv_fds(control, 1, 1)[1]:
        with socket.socket(fileno=descriptors[0]) as line:
            if (server := _fork()) == 0:
                try:
                    control.close()
                    os.register_at_fork(after_in_child=line.close)  # its children must not reply
                    _serve(line, callee, checked)
                finally:
                    os._exit(0)
        os.waitpid(server, 0)
    os._exit(0)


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
    fix_random_seeds()
    inspector = Inspector(callee)
    while True:
        line.sendall(frame(inspector.reply(read_frame(line))))
