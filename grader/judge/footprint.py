"""What one run of the tests asks and leaves, to tell whether the next would do the same."""

import pickle
from collections import Counter
from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path

from grader.checking.replay import comparable, decode
from grader.judge.trusted import is_plain
from grader.protocol.codec import Send
from grader.protocol.wire import WIRE
from grader.system.packages import modules_under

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


def variables_under(folder: Path) -> list[object]:
    """The values in that folder's modules and in their classes, to tell whether any has changed."""
    values: list[object] = []
    for module in modules_under(folder).values():
        classes = [value for value in vars(module).values() if isinstance(value, type)]
        for owner in (module, *classes):
            for name, value in list(vars(owner).items()):
                if isinstance(value, Iterator):  # there is no telling how much of it is left
                    values.append(object())
                elif not (name.startswith("__") or _is_strategy(value)):
                    with suppress(Exception):  # such as a module, which cannot be pickled
                        values.append(pickle.dumps(value))
    return values


def _is_strategy(value: object) -> bool:
    """One of Hypothesis's. It remembers what it has worked out, which changes no example."""
    return str(type(value).__module__).startswith("hypothesis.")
