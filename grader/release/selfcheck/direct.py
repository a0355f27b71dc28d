"""The handout's codec. It copies plain data by the grader's rules, but needs no msgpack."""

import marshal
from typing import Any

from grader.protocol.codec import Codec
from grader.protocol.plain import (
    TOO_DEEP,
    HandleMaker,
    Numbering,
    Tag,
    WireError,
    restore,
    simplify,
)

# `simplify` leaves no tuple or frozenset, so here they can stand for a dict and a tag.
_MARKS = [frozenset([tag.value]) for tag in Tag]
_ATOMS = {type(None), bool, int, float, str, bytes}


def _pack(value: Any, number: Numbering) -> bytes:
    def flatten(part: Any) -> Any:
        if type(part) is list:
            return [item if type(item) in _ATOMS else flatten(item) for item in part]
        if type(part) is dict:
            return flatten(list(part)), flatten(list(part.values()))
        if type(part) in _ATOMS or any(part is mark for mark in _MARKS):
            return part
        return flatten(bytes(part) if type(part) is bytearray else simplify(_MARKS, number, part))

    try:
        return marshal.dumps(flatten(value))
    except RecursionError:
        raise WireError(TOO_DEEP) from None


def _unpack(data: bytes, handle: HandleMaker) -> Any:
    def build(part: Any) -> Any:
        if type(part) is list:
            return restore(handle, [item if type(item) in _ATOMS else build(item) for item in part])
        if type(part) is tuple:
            return dict(zip(*map(build, part)))
        return Tag(*part) if type(part) is frozenset else part

    return build(marshal.loads(data))


DIRECT = Codec(_pack, _unpack)
