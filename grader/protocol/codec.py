"""A message as bytes: one byte that says which message it is, and then its fields."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any, get_origin, get_type_hints

from grader.protocol.messages import MESSAGES
from grader.protocol.plain import HandleMaker, Numbering, WireError, refuse

Send = Callable[[bytes], bytes]  # takes a request to one set of functions, and returns the reply

_CODES = {kind: bytes([code]) for code, kind in enumerate(MESSAGES)}
_KINDS = {code: kind for kind, code in _CODES.items()}
_FIELD_TYPES = {
    kind: [
        object if hint is Any else get_origin(hint) or hint
        for hint in get_type_hints(kind).values()
    ]
    for kind in MESSAGES
}


def kind_of(data: bytes) -> Any:
    """The class of a message, without decoding it. None if there is no such message."""
    return _KINDS.get(data[:1])


@dataclass(frozen=True, eq=False)
class Codec:
    """Encodes messages with a pair of functions that turn plain data into bytes and back."""

    pack: Callable[[Any, Numbering], bytes]
    unpack: Callable[[bytes, HandleMaker], Any]
    handle_mark: bytes = b""  # every message that holds a handle has these bytes in it

    def encode(self, message: tuple[Any, ...], number: Numbering = refuse) -> bytes:
        return _CODES[type(message)] + self.pack(list(message), number)

    def decode(self, data: bytes, handle: HandleMaker = refuse) -> Any:
        """A message whose fields have the right types, whoever sent it, or a `WireError`."""
        fields, kind = self.unpack(data[1:], handle), kind_of(data)
        is_whole = kind and type(fields) is list and len(fields) == len(kind._fields)
        if is_whole and all(map(isinstance, fields, _FIELD_TYPES[kind])):
            return kind(*fields)
        raise WireError("not a message")

    def handles(self, data: bytes) -> list[int]:
        """The numbers of the handles in a message, in their order."""
        numbers: list[int] = []
        if self.handle_mark in data:
            self.decode(data, lambda number, _: numbers.append(number))
        return numbers
