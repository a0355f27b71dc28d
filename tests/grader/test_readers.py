"""Whatever reads a student's bytes gives a value or a clean error."""

import ast
import collections
import contextlib
import enum
import json

import msgpack
import numpy
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from support import notebook

from grader.answers.statements import Broken, split
from grader.errors import Unreadable
from grader.protocol.messages import Raised, Returned
from grader.protocol.plain import WireError
from grader.protocol.wire import WIRE, pack, unpack
from grader.release.selfcheck.direct import DIRECT
from grader.submissions.notebook import read_cells

seeded = settings(derandomize=True, database=None, deadline=None, max_examples=200)
texts = st.lists(st.integers(0, 0x10FFFF).map(chr), max_size=4).map("".join)
atoms = st.none() | st.booleans() | st.integers() | st.floats(allow_nan=False) | texts
keys = st.recursive(
    atoms | st.binary() | st.complex_numbers(allow_nan=False) | st.just(-(7**99)),
    lambda inner: st.lists(inner).map(tuple) | st.frozensets(inner),
    max_leaves=4,
)
values = st.recursive(
    keys | st.sets(keys, max_size=3),
    lambda inner: st.lists(inner) | st.tuples(inner) | st.dictionaries(keys, inner, max_size=3),
    max_leaves=6,
)


@st.composite
def damaged(draw, whole):
    data = bytearray(draw(whole))
    for place, byte in draw(st.lists(st.tuples(st.integers(0), st.integers(0, 255)), max_size=3)):
        data[place % len(data)] = byte
    return bytes(data[: len(data) - draw(st.integers(0, 1))])


def is_plain(value):
    if type(value) in (list, tuple, set, frozenset):
        return all(map(is_plain, value))
    if type(value) is dict:
        return all(map(is_plain, value.items()))
    return value is None or isinstance(value, int | float | complex | str | bytes)


both_codecs = pytest.mark.parametrize("codec", [WIRE, DIRECT], ids=["grader", "handout"])


def cross(codec, value):
    return codec.decode(codec.encode(Returned(value, ""))).value


@both_codecs
@seeded
@given(values)
def test_plain_data_crosses_unchanged(codec, value):
    crossed = cross(codec, value)
    assert (crossed, type(crossed)) == (value, type(value))


@seeded
@given(st.binary() | damaged(values.map(pack)))
def test_any_bytes_decode_to_plain_data_or_an_error(data):
    with contextlib.suppress(WireError):
        assert is_plain(unpack(data))


@pytest.mark.parametrize(
    ("value", "base"),
    [
        (collections.Counter("aa"), {"a": 2}),
        (collections.defaultdict(int, a=1), {"a": 1}),
        (collections.namedtuple("Pair", "left right")(1, 2), (1, 2)),
        (enum.IntEnum("Id", "ONE").ONE, 1),
        (numpy.float32(0.5), 0.5),
        (numpy.int64(3), 3),
        (bytearray(b"a"), b"a"),
    ],
)
@both_codecs
def test_a_subclass_arrives_as_its_base(codec, value, base):
    crossed = cross(codec, value)
    assert (crossed, type(crossed)) == (base, type(base))


@both_codecs
def test_an_array_keeps_its_type_shape_and_values(codec):
    array = numpy.arange(6, dtype="float32").reshape(2, 3).T
    numpy.testing.assert_array_equal(cross(codec, array), array, strict=True)


@pytest.mark.parametrize(
    "data",
    [
        b"\x91" * 5000 + b"\x00",
        b"\xdd\x00\x00\x10\x00" * 1000,  # lists that each claim 4,096 items
        pack([[]] * 10**6),
        msgpack.packb(msgpack.Timestamp(1)),
        msgpack.packb([msgpack.ExtType(5, b""), "|O", [1], bytes(8)]),  # an array of pointers
        pack({number * (2**61 - 1): 0 for number in range(1000)}),  # one hash for all
    ],
    ids=["deep", "boastful", "hollow", "timestamp", "pointers", "colliding"],
)
def test_harmful_messages_are_refused(data):
    with pytest.raises(WireError):
        unpack(data)


@pytest.mark.parametrize("fields", [[], ["E", "E", "m"], ["E", "E", 1, "", []], "EEm", None])
def test_a_message_with_other_fields_is_refused(fields):
    whole = WIRE.encode(Raised("E", "E", "m", "", []))
    assert WIRE.decode(whole).message == "m"
    with pytest.raises(WireError):
        WIRE.decode(whole[:1] + pack(fields))


fields = st.sampled_from(["cells", "cell_type", "source", "nbformat", "worksheets", "input"])
documents = st.recursive(
    atoms | st.sampled_from(["code", 1, 2, 3, 4]),
    lambda inner: st.lists(inner, max_size=3) | st.dictionaries(fields, inner),
    max_leaves=8,
)


@seeded
@given(
    st.sampled_from(["work.ipynb", "work.py"]),
    st.binary() | damaged(st.just(notebook("x = 1"))) | documents.map(json.dumps).map(str.encode),
)
def test_any_file_gives_cells_or_a_cause(name, content):
    try:
        cells = read_cells(name, content)
    except Unreadable as cause:
        assert name in str(cause)
    else:
        assert all(cell.model_dump_json() and "\r" not in cell.source for cell in cells)


GOOD = ["x = 1", "def f():\n    pass", "@g\nclass C: ...", "y = [\n1,\n]", "if x:\n  y\nelse:\n  z"]
BAD = ["x = = 1", "def f(:", "print('", "for x in y:", "a b", "y = (1,"]


@seeded
@given(st.lists(st.sampled_from(GOOD + BAD), max_size=6))
def test_a_broken_statement_spoils_no_other(statements):
    parts = list(split("\n".join(statements)))
    expected = [ast.dump(ast.parse(it).body[0]) for it in statements if it in GOOD]
    assert [ast.dump(it) for it in parts if not isinstance(it, Broken)] == expected
    assert any(isinstance(it, Broken) for it in parts) == bool(set(statements) & set(BAD))
