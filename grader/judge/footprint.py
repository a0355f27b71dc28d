"""What the tests ask of the reference in one run, to tell whether another run asks the same."""

from dataclasses import dataclass, field
from functools import partial

from grader.checking.replay import comparable, decode
from grader.judge.trusted import is_plain
from grader.protocol.codec import Send
from grader.protocol.wire import WIRE


@dataclass
class Footprint:
    exchanges: set[int] = field(default_factory=set)  # the hash of each, with its case's name
    names: dict[str, set[str]] = field(default_factory=dict)  # that each case calls or reads

    def noting(self, case: str, send: Send) -> Send:
        """`send`, for the requests of this case."""
        self.names[case] = set()
        return partial(self._exchange, case, send)

    def _exchange(self, case: str, send: Send, request: bytes) -> bytes:
        reply, message = send(request), decode(WIRE, request)
        if isinstance(message.target, str):
            self.names[case].add(message.target)
        # The numbers of objects, and the path of a temporary folder, differ from run to run.
        seen = request + reply if is_plain(request, reply) else comparable(message[:3])
        self.exchanges.add(hash((case, seen)))
        return reply
