"""Plain data on a socket, as msgpack. The judge decodes a student's bytes here, and only here."""

import itertools
import socket
import struct
from collections.abc import Callable, Iterator
from functools import partial
from typing import Any

import msgpack

from grader.protocol import plain
from grader.protocol.codec import Codec
from grader.protocol.plain import HandleMaker, Numbering, Tag, WireError

LENGTH = struct.Struct("!I")  # comes before each message
MOST_CONTAINERS = 200_000  # an empty one takes a byte to send and up to 200 to hold
HARMLESS_BYTES = 4096  # a message this short cannot take much memory, so it skips the checks

Build = Callable[[list[Any]], object]  # makes a container of its items

_TAGS = tuple(Tag)
_MARKS = [msgpack.ExtType(tag.value, b"") for tag in Tag]


def pack(value: object, number: Numbering = plain.refuse) -> bytes:
    simplify = partial(plain.simplify, _MARKS, number)
    try:
        data: bytes = msgpack.packb(
            value, default=simplify, strict_types=True, unicode_errors="surrogatepass"
        )
    except (ValueError, RecursionError) as error:
        raise WireError(plain.TOO_DEEP) from error
    return data


def unpack(data: bytes, handle: HandleMaker = plain.refuse) -> Any:
    """Decode bytes from anyone: the outcome is plain data or a `WireError`."""
    to_list: Build = partial(plain.restore, handle)
    to_dict: Build | None = None
    try:
        if len(data) > HARMLESS_BYTES:
            # msgpack allocates a list at the length that it claims, so first check the claims.
            reader, to_dict = msgpack.Unpacker(), _dict
            reader.feed(data)
            reader.skip()
            if len(data) > MOST_CONTAINERS:
                count = partial(_counted, itertools.count())
                to_list, to_dict = partial(count, to_list), partial(count, to_dict)
        return msgpack.unpackb(
            data,
            list_hook=to_list,
            object_pairs_hook=to_dict,
            ext_hook=_tag,
            max_ext_len=0,
            strict_map_key=False,
            unicode_errors="surrogatepass",
        )
    except Exception as error:
        raise WireError(f"not a value ({type(error).__name__})") from error


def _tag(code: int, _: bytes) -> Tag:
    return _TAGS[code]


def _counted(containers: Iterator[int], build: Build, items: list[Any]) -> object:
    if next(containers) > MOST_CONTAINERS:
        raise WireError("too many containers")
    return build(items)


def _dict(pairs: list[tuple[Any, Any]]) -> dict[Any, Any]:
    plain.refuse_collisions([key for key, _ in pairs])
    return dict(pairs)


WIRE = Codec(pack, unpack, handle_mark=msgpack.packb(_MARKS[Tag.HANDLE]))


def frame(data: bytes) -> bytes:
    """A message as it goes on a socket."""
    return LENGTH.pack(len(data)) + data


def read_frame(line: socket.socket) -> bytes:
    """The next message from a peer that is trusted to finish it."""
    header = line.recv(LENGTH.size, socket.MSG_WAITALL)
    if not header:
        raise EOFError
    return line.recv(LENGTH.unpack(header)[0], socket.MSG_WAITALL)
