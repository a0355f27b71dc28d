"""Plain data as bytes: all that ever passes between the judge and a kernel.

It is msgpack. A type that msgpack lacks travels as a list that starts with a `Tag`.
"""

import enum
import itertools
import re
import socket
import struct
import sys
from collections import Counter
from collections.abc import Callable, Mapping
from functools import partial
from typing import Any, NoReturn

import msgpack

LENGTH = struct.Struct("!I")
MOST_COLLISIONS = 64
MOST_CONTAINERS = 200_000  # an empty one takes a byte to send and up to 200 to hold


class WireError(Exception):
    """A value that cannot be sent, or bytes that are not a value."""


class Tag(enum.IntEnum):
    TUPLE = 0
    SET = 1
    FROZENSET = 2
    BIG_INT = 3
    COMPLEX = 4
    ARRAY = 5
    HANDLE = 6


_BASES: tuple[type, ...] = (list, int, float, str, bytes)
_TAGS = tuple(Tag)
_MARKS = [msgpack.ExtType(tag.value, b"") for tag in Tag]
HANDLE_MARK: bytes = msgpack.packb(_MARKS[Tag.HANDLE])


def _refuse(value: object, *_: object) -> NoReturn:
    raise WireError(f"{type(value).__name__} is not plain data")


def pack(value: object, number: Callable[[Any], int] = _refuse) -> bytes:
    """Encode `value`. An object that is not plain data goes as a handle with its `number`."""

    def simplify(item: Any) -> object:
        if isinstance(item, tuple):
            return [_MARKS[Tag.TUPLE], *item]
        if isinstance(item, Mapping):
            return dict(item)
        if isinstance(item, set | frozenset):
            return [_MARKS[Tag.SET if isinstance(item, set) else Tag.FROZENSET], *item]
        if isinstance(item, int) and not -(2**63) <= item < 2**64:
            return [_MARKS[Tag.BIG_INT], item.to_bytes(item.bit_length() // 8 + 1, signed=True)]
        if isinstance(item, complex):
            return [_MARKS[Tag.COMPLEX], item.real, item.imag]
        for base in _BASES:
            if isinstance(item, base):
                return base(item)
        if numpy := sys.modules.get("numpy"):
            if isinstance(item, numpy.number | numpy.bool_):
                return item.item()
            if isinstance(item, numpy.ndarray) and item.dtype.kind in "biufcSU":
                return [_MARKS[Tag.ARRAY], item.dtype.str, list(item.shape), item.tobytes()]
        return [_MARKS[Tag.HANDLE], number(item), type(item).__name__]

    try:
        data: bytes = msgpack.packb(
            value, default=simplify, strict_types=True, unicode_errors="surrogatepass"
        )
    except (ValueError, RecursionError) as error:
        raise WireError("it contains itself, or is nested too deeply") from error
    return data


def unpack(data: bytes, handle: Callable[[int, str], object] = _refuse) -> Any:
    """Decode bytes from anyone: the outcome is plain data or a `WireError`."""

    def restore(items: list[Any]) -> object:
        if not items or type(tag := items[0]) is not Tag:
            return items
        if tag is Tag.TUPLE:
            return tuple(items[1:])
        match items:
            case [Tag.SET, *members]:
                return set(_spread(members))
            case [Tag.FROZENSET, *members]:
                return frozenset(_spread(members))
            case [Tag.BIG_INT, bytes(digits)]:
                return int.from_bytes(digits, signed=True)
            case [Tag.COMPLEX, float(real), float(imaginary)]:
                return complex(real, imaginary)
            case [Tag.ARRAY, str(dtype), list(shape), bytes(content)]:
                return _array(dtype, shape, content)
            case [Tag.HANDLE, int(number), str(type_name)]:
                return handle(number, type_name)
        raise WireError(f"malformed {tag.name}")

    containers = itertools.count()

    def counted(build: Callable[[list[Any]], object], items: list[Any]) -> object:
        if next(containers) > MOST_CONTAINERS:
            raise WireError("too many containers")
        return build(items)

    try:
        # A few bytes can do little harm, and most messages are few: spare them the checks.
        if large := len(data) > 4096:
            # Lists are allocated at the length that they claim, so first see that it is true.
            reader = msgpack.Unpacker()
            reader.feed(data)
            reader.skip()
        return msgpack.unpackb(
            data,
            list_hook=partial(counted, restore) if large else restore,
            object_pairs_hook=partial(counted, _dict) if large else None,
            ext_hook=lambda code, _: _TAGS[code],
            max_ext_len=0,
            strict_map_key=False,
            unicode_errors="surrogatepass",
        )
    except Exception as error:
        raise WireError(f"not a value ({type(error).__name__})") from error


def _spread(keys: list[Any]) -> list[Any]:
    """Refuse keys that were picked to collide, since they take quadratic time to store."""
    if len(keys) > MOST_COLLISIONS and max(Counter(map(hash, keys)).values()) > MOST_COLLISIONS:
        raise WireError("too many keys with one hash")
    return keys


def _dict(pairs: list[tuple[Any, Any]]) -> dict[Any, Any]:
    _spread([key for key, _ in pairs])
    return dict(pairs)


def _array(dtype: str, shape: list[int], content: bytes) -> object:
    import numpy

    if not re.fullmatch(r"[<>|][biufcSU][1-9]\d*", dtype):
        raise WireError("not a plain dtype")
    return numpy.frombuffer(content, dtype).reshape(shape).copy()


def frame(data: bytes) -> bytes:
    """A message as it goes on a socket."""
    return LENGTH.pack(len(data)) + data


def read_frame(line: socket.socket) -> bytes:
    """The next message from a peer that is trusted to finish it."""
    header = line.recv(LENGTH.size, socket.MSG_WAITALL)
    if not header:
        raise EOFError
    return line.recv(LENGTH.unpack(header)[0], socket.MSG_WAITALL)
