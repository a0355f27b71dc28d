"""Making the tests' calls again, of any code, and reducing each reply to what can be compared."""

import functools
import hashlib
import re
from collections.abc import Sequence
from dataclasses import dataclass, field
from enum import Enum
from itertools import islice
from typing import Any, NamedTuple

from grader.checking.handles import Handle
from grader.checking.proxy import number_of
from grader.protocol.codec import Codec, Send, kind_of
from grader.protocol.copies import take_apart
from grader.protocol.messages import Raised, Returned


class Outcome(NamedTuple):
    """A reply, reduced to what two answers are compared on: `[1, 2]` equals `(1, 2)`."""

    digest: str  # of the value; for any exception it is "raised"
    exception: str = ""  # its built-in type
    message: str = ""  # without its numbers
    traits: tuple[str, ...] = ()  # what may survive a second fault; none for an empty container


class Object(Enum):
    """What stands for any object in an outcome. No plain value is like it."""

    ANY = "an object"


class RecordedCall(NamedTuple):
    """A request that a test makes of the reference, and its reply."""

    request: bytes
    reply: bytes
    test: Any = None

    def is_for_effect(self, codec: Codec) -> bool:
        """Whether it is like `station.record(1)`, of which the tests want no result."""
        return bool(codec.handles(self.request)) and outcome_of(codec, self.reply) == NOTHING


Script = list[RecordedCall]  # one call, or all the calls that concern one object


def as_scripts(codec: Codec, calls: Sequence[RecordedCall]) -> list[Script]:
    """The calls, in groups that can each be made alone. The shortest come first."""
    groups: list[list[int]] = []  # of indices into `calls`
    owners: dict[int, list[int]] = {}  # by handle
    for index, call in enumerate(calls):
        group, *others = [owners[number] for number in codec.handles(call.request)] or [[]]
        if not group:
            groups.append(group)
        joining = [index]
        for other in others:  # `transfer(a, b)` joins the groups of its two objects
            if other is not group:
                joining += other
                other.clear()
        group += joining
        owners |= {number: group for each in joining for number in codec.handles(calls[each].reply)}
    scripts = ([calls[index] for index in sorted(group)] for group in groups if group)
    return sorted(scripts, key=size_of)


def size_of(script: Script) -> int:
    return sum(len(call.request) + len(call.reply) for call in script)


@dataclass
class Replay:
    """Makes the recorded calls of other code, whose objects have other handles."""

    codec: Codec
    send: Send
    _numbers: dict[int, int] = field(default_factory=dict)  # by the reference's handle numbers

    def reply(self, call: RecordedCall) -> bytes:
        """That code's reply. Where the tests want no result, any result counts as right."""
        codec, request = self.codec, call.request
        if needed := codec.handles(request):
            if not self._numbers.keys() >= set(needed):  # the call that should make one failed
                return codec.encode(Raised("AttributeError", "AttributeError", "", "", []))
            message = codec.decode(request, lambda number, _: Handle(self._numbers[number]))
            request = codec.encode(message, number_of)
        reply = self.send(request)
        if made := codec.handles(call.reply):
            self._numbers.update(zip(made, codec.handles(reply)))
        is_ignored = needed and call.is_for_effect(codec) and kind_of(reply) is Returned
        return call.reply if is_ignored else reply


def decode(codec: Codec, message: bytes) -> Any:
    """A message, in which one object is as good as another."""
    return codec.decode(message, lambda *_: Object.ANY)


@functools.lru_cache(maxsize=1024)  # on most calls, most replies are the same bytes
def outcome_of(codec: Codec, reply: bytes) -> Outcome:
    match decode(codec, reply):
        case Returned(value=value, effects=effects):
            return Outcome(digest([value, effects] if effects else value), traits=_traits(value))
        case Raised(built_in=built_in, message=message):
            return Outcome("raised", built_in, re.sub(r"\d+", "", message))
    return Outcome(kind_of(reply).__name__)


def digest(value: object) -> str:
    return hashlib.sha256(comparable(value).encode()).hexdigest()[:12]


def comparable(value: Any) -> str:
    """A value as text, without what no test minds: list or tuple, key order, the last digits."""
    if isinstance(value, dict | set | frozenset):
        entries = value.items() if isinstance(value, dict) else value
        return f"{{{','.join(sorted(map(comparable, entries)))}}}"
    if isinstance(value, list | tuple):  # most items are integers, which need no call
        items = (f"{item:x}" if type(item) is int else comparable(item) for item in value)
        return f"[{','.join(items)}]"
    if isinstance(value, float):
        rounded = float(f"{value:.9g}")
        return f"{int(rounded):x}" if rounded.is_integer() else repr(rounded)
    if not isinstance(value, str | bytes) and (parts := take_apart(value)):
        return comparable(parts)
    if hasattr(value, "tolist"):  # an array; an empty one may still claim a vast shape
        return comparable(value.tolist() if value.size else [])
    return f"{value:x}" if type(value) is int else ascii(value)


def _traits(value: Any) -> tuple[str, ...]:
    """A value's shape and, of a dict, its keys alone, its values alone and the least of them."""
    if not (shape := _shape(value)):
        return ()
    if not isinstance(value, dict) or any(type(each) is not int for each in value.values()):
        return (shape,)
    numbers = sorted(value.values())
    return shape, f"k{digest(set(value))[:6]}", f"v{digest(numbers)[:6]}", f"m{numbers[0]:x}"[:20]


def _shape(value: Any) -> str:
    """Such as "{[int]:int}", for any `{(1, 2): 3}`."""
    if isinstance(value, dict):
        return "".join(f"{{{_shape(key)}:{_shape(value[key])}}}" for key in islice(value, 1))
    if isinstance(value, list | tuple):
        shapes = sorted(set(filter(None, map(_shape, value[:3]))))
        return f"[{'|'.join(shapes)}]" if shapes else ""
    return "int" if isinstance(value, float) else type(value).__name__


NOTHING = Outcome(digest(None), traits=_traits(None))
