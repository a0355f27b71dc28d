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

MOST_ENDINGS, LONGEST = 8, 4096  # that are kept for one run, and the bytes of each
# The built-in modules and functions through which a test could tell how long a call took.
_CLOCKS = {"time", "posix", "resource", "select", "_signal", "_thread", "now", "utcnow", "today"}


class Transcript(NamedTuple):
    """What one run of a test's body asked the reference, on its way to passing."""

    exchanges: list[tuple[bytes, bytes]]  # each request, and its reply
    # The last replies on which it is known to pass, each with the types that the calls returned.
    endings: dict[bytes, dict[str, str]]

    def follow(self, link: Link, run: Run) -> None:
        """Do what `run` does, but run it only if it has not passed on these replies before.

        The student's code gets the same requests either way, once each and in the same order. One
        is sent only after the reply before it has matched, since it may contain that reply.
        """
        *start, (last_request, _) = self.exchanges
        for number, (request, expected) in enumerate(start):
            if (reply := _reply(link, request)) != expected:
                _resume(link, run, [*start[:number], (request, reply)])
                return
        reply = _reply(link, last_request)
        if isinstance(reply, bytes) and reply in self.endings:
            link.result_types |= self.endings[reply]
            return
        exchanges = [*start, (last_request, reply)]
        passed = _resume(link, run, exchanges)
        # Another right answer, such as a Counter for a dict. The next student may give it too.
        if passed and passed.exchanges == exchanges and len(self.endings) < MOST_ENDINGS:
            self.endings.update(each for each in passed.endings.items() if len(each[0]) < LONGEST)


def _reply(link: Link, request: bytes) -> bytes | BaseException:
    try:
        return link.send(request)
    except (Stopped, TimeUp) as stop:
        return stop


def _resume(
    link: Link, run: Run, exchanges: list[tuple[bytes, bytes | BaseException]]
) -> Transcript | None:
    """Run a body whose first requests have been answered already."""
    received = deque(exchanges)

    def send(request: bytes) -> bytes:
        if not (received and received[0][0] == request):
            return live(request)
        if isinstance(reply := received.popleft()[1], BaseException):
            raise reply
        return reply

    live, link.send = link.send, send
    try:
        return transcribe(link, run)
    finally:
        link.send = live


def transcribe(link: Link, run: Run) -> Transcript | None:
    """Run a body. It has no transcript if it needs objects, or lends something of the test's."""
    exchanges: list[tuple[bytes, bytes]] = []

    def send(request: bytes) -> bytes:
        exchanges.append((request, reply := live(request)))
        return reply

    live, link.send = link.send, send
    earlier, link.result_types = link.result_types, (result_types := dict[str, str]())
    try:
        run()
    finally:
        link.send, link.result_types = live, earlier | result_types
    can_be_followed = exchanges and all(starmap(is_plain, exchanges))
    return Transcript(exchanges, {exchanges[-1][1]: result_types}) if can_be_followed else None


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
