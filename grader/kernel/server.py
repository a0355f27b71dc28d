"""Serving the judge's calls, from a fork of the kernel as the notebook left it, or in place."""

import contextlib
import multiprocessing
import os
import posix
import random
import select
import signal
import socket
import sys
import threading
from collections.abc import Iterator
from pathlib import Path

from grader.inspection.inspector import Inspector
from grader.kernel import figures
from grader.kernel.stand_ins import install
from grader.protocol.callee import HOME, Callee, Namespace
from grader.protocol.codec import Send, kind_of
from grader.protocol.messages import IN_PLACE, Forked, Raised, Returned
from grader.protocol.wire import WIRE, frame, read_frame
from grader.system.timer import TimeUp

LOOK_SECONDS = 0.1  # between looks at whether the judge has given up on a call


def fix_random_seeds(seed: int = 0) -> None:
    """Make code that draws random numbers get the same grade every time."""
    random.seed(seed)
    if numpy := sys.modules.get("numpy"):
        numpy.random.seed(seed)


def serve(control: socket.socket, callee: Callee, checked: Namespace) -> bytes:
    """Answer calls on each socket that the judge sends. Returns the byte that it sends next."""
    while (received := socket.recv_fds(control, 1, 1))[1]:
        with socket.socket(fileno=received[1][0]) as line:
            if received[0] == IN_PLACE:
                _serve_in_place(line, callee)
                continue
            if (server := _fork()) == 0:
                try:
                    control.close()
                    os.register_at_fork(after_in_child=line.close)  # its children must not reply
                    _serve_in_fork(line, callee, checked)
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


def _serve_in_fork(line: socket.socket, callee: Callee, checked: Namespace) -> None:
    line.sendall(frame(WIRE.encode(Forked(os.getpid()))))
    stand_ins, as_checked = WIRE.decode(read_frame(line))
    install(stand_ins, callee, line)
    if as_checked:
        callee.answers.update(checked)
    fix_random_seeds()
    answer = _answering(line, callee)
    while True:
        line.sendall(frame(answer(read_frame(line))))


def has_workers() -> bool:
    """Whether the notebook has left a thread or a process running. A fork would lose it."""
    return len(sys._current_frames()) > 1 or bool(multiprocessing.active_children())


def _serve_in_place(line: socket.socket, callee: Callee) -> None:
    """The calls run in the kernel itself, as they do in Jupyter, until the line is closed."""
    kernel = os.getpid()
    with contextlib.suppress(TimeUp, OSError, EOFError):
        answer, reply = _answering(line, callee), WIRE.encode(Forked(kernel))
        while os.getpid() == kernel:
            line.sendall(frame(reply))
            request = read_frame(line)
            with _until_hung_up(line):
                reply = answer(request)
        os._exit(0)  # a student's fork has reached the end of the call
    figures.show()


@contextlib.contextmanager
def _until_hung_up(line: socket.socket) -> Iterator[None]:
    """Interrupt a call when the judge closes the line, which is its way to say that time is up."""
    watched = select.poll()
    watched.register(line, select.POLLHUP)

    def look(*_: object) -> None:
        if watched.poll(0):
            signal.setitimer(signal.ITIMER_REAL, 0)
            raise TimeUp

    signal.signal(signal.SIGALRM, look)
    signal.setitimer(signal.ITIMER_REAL, LOOK_SECONDS, LOOK_SECONDS)
    try:
        yield
    finally:
        signal.setitimer(signal.ITIMER_REAL, 0)


def _answering(line: socket.socket, callee: Callee) -> Send:
    """What answers the requests on this line, over which it may also call the test back."""
    callee.ask_back, callee.home = _asking(line, callee), Path(os.environ["HOME"], HOME)
    return Inspector(callee).reply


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
