"""Naming a mistake by its behaviour: the student's code and each known one get the same calls."""

import functools
from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import Any, NamedTuple

from grader.checking.proxy import Handle, number_of
from grader.protocol.codec import Codec, Send
from grader.protocol.messages import Raised, Returned

# Two functions with one mistake may still differ on an edge case, as when only one of them checks
# for the empty list. Allow a few such calls, if those that show the mistake far outnumber them.
MOST_EDGES = 10
SYMPTOMS_PER_EDGE = 9


class Outcome(NamedTuple):
    """A reply, reduced to what two answers are compared on: `[1, 2]` equals `(1, 2)`."""

    value: object
    exception: str | None = None  # its built-in type


NOTHING = Outcome([None])


class RecordedCall(NamedTuple):
    """A request that the tests make of the reference, and its reply."""

    request: bytes
    reply: bytes

    def is_for_effect(self, codec: Codec) -> bool:
        """Whether it is like `station.record(1)`, of which the tests want no result."""
        return bool(codec.handles(self.request)) and outcome_of(codec, self.reply) == NOTHING


@dataclass
class Replay:
    """Makes the recorded calls of other code, whose objects have other handles."""

    codec: Codec
    send: Send
    _numbers: dict[int, int] = field(default_factory=dict)  # by the reference's handle numbers

    def outcome(self, call: RecordedCall) -> Outcome:
        codec, request = self.codec, call.request
        if needed := codec.handles(request):
            if not self._numbers.keys() >= set(needed):  # the call that should make one failed
                return Outcome("raised", "AttributeError")
            message = codec.decode(request, lambda number, _: Handle(self._numbers[number]))
            request = codec.encode(message, number_of)
        reply = self.send(request)
        if made := codec.handles(call.reply):
            self._numbers.update(zip(made, codec.handles(reply)))
        return outcome_of(codec, reply, bool(needed) and call.is_for_effect(codec))


@dataclass
class Suspect:
    """A known mistake, and how it has compared with the student's code so far."""

    name: str
    replay: Replay
    symptoms: int = 0  # calls on which both are wrong in the same way
    edges: int = 0  # calls on which only the mistake is wrong, or only theirs gives nothing
    other_exception: bool = False  # whether both raised on some call, but not the same type

    def compare(self, call: RecordedCall, theirs: Outcome, is_right: bool) -> bool:
        """Take in the student's outcome of one call. Returns whether this is still a suspect."""
        known = self.replay.outcome(call)
        if known.value == theirs.value:
            self.symptoms += not is_right
            self.other_exception |= known.exception != theirs.exception
            return True
        self.edges += 1
        gave_nothing = theirs.exception is not None or theirs == NOTHING
        return (is_right or gave_nothing) and self.edges <= MOST_EDGES


def diagnose(
    codec: Codec, student: Send, calls: Sequence[RecordedCall], mistakes: dict[str, Send]
) -> str | None:
    """The name of the one mistake that answers the calls as the student does, if there is one."""
    suspects = [Suspect(name, Replay(codec, send)) for name, send in mistakes.items()]
    replay, raised = Replay(codec, student), 0
    for call in calls:
        if not suspects:
            return None
        theirs = replay.outcome(call)
        is_right = theirs.value == outcome_of(codec, call.reply, False).value
        raised += theirs.exception is not None
        suspects = [suspect for suspect in suspects if suspect.compare(call, theirs, is_right)]
    matches = [
        suspect
        for suspect in suspects
        if suspect.symptoms >= SYMPTOMS_PER_EDGE * suspect.edges
        # One mistake raises different exceptions in different code, so go by which inputs raise.
        # But if most of them do, as after any typing error, the type must match as well.
        if not suspect.other_exception or not (suspect.edges or raised > len(calls) / 2)
    ]
    best = [suspect for suspect in matches if not suspect.edges] or matches
    return best[0].name if len(best) == 1 else None


@functools.lru_cache(maxsize=4)  # on most calls, most replies are the same bytes
def outcome_of(codec: Codec, reply: bytes, is_for_effect: bool = False) -> Outcome:
    match codec.decode(reply, lambda *_: "an object"):
        case Returned(value=value):
            return NOTHING if is_for_effect else Outcome([_comparable(value)])
        case Raised(built_in=built_in):
            return Outcome("raised", built_in)
    return Outcome(reply)


def _comparable(value: Any) -> object:
    if isinstance(value, list | tuple):  # most items are integers, which need no call
        return [item if type(item) is int else _comparable(item) for item in value]
    if isinstance(value, dict):
        return {
            key: item if type(item) is int else _comparable(item) for key, item in value.items()
        }
    if isinstance(value, float):
        return float(f"{value:.9g}") if value == value else "NaN"
    if hasattr(value, "tolist"):  # an array; an empty one may still claim a vast shape
        return _comparable(value.tolist()) if value.size else []
    return value
