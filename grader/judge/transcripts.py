"""Passing a test without running its body, when the student's replies are the reference's."""

import sys
from collections import deque
from collections.abc import Callable
from itertools import starmap
from typing import Any, NamedTuple

from grader.checking.proxy import Link
from grader.judge.trusted import is_plain
from grader.protocol.codec import Send
from grader.protocol.stops import Stopped
from grader.system.timer import TimeUp

Run = Callable[[], None]  # a test's body, with the arguments of one case or one example

# The built-in modules and functions through which a test could tell how long a call took.
_CLOCKS = {"time", "posix", "resource", "select", "_signal", "_thread", "now", "utcnow", "today"}


class Transcript(NamedTuple):
    """What one run of a test's body asked the reference, on its way to passing."""

    exchanges: list[tuple[bytes, bytes]]  # each request, and its reply
    result_types: dict[str, str]

    def follow(self, link: Link, run: Run) -> None:
        """Do what `run` does, but run it only if some reply differs from the reference's.

        The student's code gets the same requests either way, once each and in the same order. One
        is sent only after the reply before it has matched, since it may contain that reply.
        """
        for number, (request, expected) in enumerate(self.exchanges):
            reply: bytes | BaseException
            try:
                reply = link.send(request)
            except (Stopped, TimeUp) as stop:
                reply = stop
            if reply != expected:
                return _resume(link, run, deque([*self.exchanges[:number], (request, reply)]))
        link.result_types |= self.result_types


def _resume(link: Link, run: Run, received: deque[tuple[bytes, bytes | BaseException]]) -> None:
    """Run a body whose first requests have been answered already."""

    def send(request: bytes) -> bytes:
        if not (received and received[0][0] == request):
            return live(request)
        if isinstance(reply := received.popleft()[1], BaseException):
            raise reply
        return reply

    live, link.send = link.send, send
    try:
        run()
    finally:
        link.send = live


def transcribe(link: Link, run: Run) -> Transcript | None:
    """Run a body. It has no transcript if it needs objects, or lends something of the test's."""
    exchanges: list[tuple[bytes, bytes]] = []

    def send(request: bytes) -> bytes:
        exchanges.append((request, reply := live(request)))
        return reply

    live, link.send, link.result_types = link.send, send, {}
    try:
        run()
    finally:
        link.send = live
    can_be_followed = exchanges and all(starmap(is_plain, exchanges))
    return Transcript(exchanges, dict(link.result_types)) if can_be_followed else None


def reads_a_clock(run: Run) -> bool:
    """Run a body. One that reads a clock may judge more than the replies."""
    clocks: set[str] = set()

    def note(_: object, event: str, function: Any) -> None:
        if event == "c_call":
            clocks.update(_CLOCKS & {function.__module__, function.__name__})

    sys.setprofile(note)
    try:
        run()
    finally:
        sys.setprofile(None)
    return bool(clocks)


def unwatched(send: Send) -> Send:
    """`send`, which `reads_a_clock` then neither sees nor slows down."""

    def quick(request: bytes) -> bytes:
        watcher = sys.getprofile()
        sys.setprofile(None)
        try:
            return send(request)
        finally:
            sys.setprofile(watcher)

    return quick
