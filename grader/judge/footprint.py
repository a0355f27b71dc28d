"""What one run of the tests asks, to tell whether the next would do the same."""

from collections import Counter

from grader.checking.replay import comparable, decode
from grader.judge.trusted import is_plain
from grader.protocol.codec import Send
from grader.protocol.wire import WIRE

Footprint = Counter[int]  # the hash of each exchange with the reference, and of its case's name


def noting(footprint: Footprint, case: str, send: Send) -> Send:
    """`send`, for the requests of this case."""

    def exchange(request: bytes) -> bytes:
        seen: object = request, (reply := send(request))
        # The numbers of objects, and the path of a temporary folder, differ from run to run.
        if not is_plain(request, reply):
            seen = comparable(decode(WIRE, request)[:3])
        footprint[hash((case, seen))] += 1
        return reply

    return exchange
