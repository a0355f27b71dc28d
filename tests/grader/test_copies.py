"""Libraries' values cross between a test and a student's code as faithful copies."""

import datetime
from collections import deque
from decimal import Decimal
from fractions import Fraction
from zoneinfo import ZoneInfo

import msgpack
import numpy as np
import pandas as pd
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from grader.checking.replay import outcome_of
from grader.protocol.messages import Returned
from grader.protocol.plain import Tag, WireError
from grader.protocol.wire import WIRE, pack, unpack
from grader.release.selfcheck.direct import DIRECT

DAYS = pd.date_range("2027-03-27", periods=3)
COLUMNS = {
    "int": np.array([1, 2, 3], "int16"),
    "float": [0.5, np.nan, np.inf],
    "text": ["a", None, "é"],
    "objects": pd.Series([[1], {"a": (2,)}, None], dtype=object),
    "text as objects": pd.Series(["a", np.nan, "c"], dtype=object),
    "tuples": pd.Series([(1, 2), (3, 4), (5, 6)]),
    "nullable": pd.array([1, None, 2**62 + 1], "Int64"),
    "boolean": pd.array([True, None, False]),
    "string": pd.array(["a", None, "c"], "string"),
    "category": pd.Categorical(["b", None, "a"], ["b", "unused", "a"], ordered=True),
    "bins": pd.cut([1, 5, 9], 2),
    "days": DAYS,
    "gaps": pd.to_datetime(["2027-01-01", None, "2027-01-03"]),
    "zoned": DAYS.tz_localize("Europe/Oslo"),
    "utc": DAYS.tz_localize("UTC"),
    "spans": DAYS - DAYS[0],
    "months": DAYS.to_period("M"),
    "dates": DAYS.date,
}
FRAME = pd.DataFrame(COLUMNS)


@pytest.fixture(params=[WIRE, DIRECT], ids=["grader", "handout"])
def copy(request):
    return lambda value: request.param.decode(request.param.encode(Returned(value, ""))).value


@pytest.mark.parametrize("name", COLUMNS)
def test_a_column_keeps_its_type_as_values_and_as_an_index(copy, name):
    pd.testing.assert_series_equal(copy(FRAME[name]), FRAME[name], check_exact=True)
    index = pd.Index(COLUMNS[name], name=name)
    pd.testing.assert_index_equal(copy(index), index, exact=True)
    assert repr(copy(FRAME[name].tolist())) == repr(FRAME[name].tolist())


@pytest.mark.parametrize(
    "frame",
    [
        FRAME,
        FRAME[:0],
        FRAME[[]],
        FRAME[::-2],
        FRAME[["int", "int"]].set_axis([7, 7, 7]),
        FRAME.set_axis(DAYS),
        FRAME.set_index(["category", "zoned"]),
        FRAME.groupby("text").agg({"int": ["min", "max"]}),
        pd.DataFrame(),
    ],
)
def test_a_frame_keeps_its_labels(copy, frame):
    pd.testing.assert_frame_equal(copy(frame), frame, check_exact=True, check_index_type=True)


@pytest.mark.parametrize(
    "value",
    [
        datetime.datetime(2027, 10, 31, 2, 30, tzinfo=ZoneInfo("Europe/Oslo"), fold=1),
        datetime.datetime(2027, 1, 2, tzinfo=datetime.UTC),
        {datetime.date(2027, 1, 2): datetime.time(3, 4), 1: datetime.timedelta(-1, 2, 3)},
        [Decimal("1.10"), Fraction(-1, 3), deque([1], 2), range(1, 9, 2), slice(None, 2)],
        [np.datetime64("2027-01"), np.timedelta64(3, "D"), np.array([[None, "a"]])],
    ],
)
def test_other_values_are_copied(copy, value):
    assert repr(copy(value)) == repr(value)


def test_diagnosis_tells_frames_apart():
    same, again, other = (
        outcome_of(WIRE, WIRE.encode(Returned(frame, name)))
        for frame, name in [(FRAME, "a"), (FRAME, "b"), (FRAME.set_axis(DAYS), "a")]
    )
    assert same == again != other


def forged(*parts):
    return b"".join(
        [
            msgpack.Packer().pack_array_header(len(parts) + 1),
            msgpack.packb(msgpack.ExtType(Tag.COPY.value, b"")),
            *map(pack, parts),
        ]
    )


@pytest.mark.parametrize(
    "parts",
    [
        ("range", 0, 10**18, 1),
        ("Fraction", "1e99", "1"),
        ("times", DAYS.to_numpy(), "../canary"),
        ("nullable", [1], "datetime64[ns, dateutil/canary]"),
        ("Categorical", np.array([5]), pd.Index(["a"]), False),
        ("Series", np.array([1]), pd.RangeIndex(10**6), None),
        ("read_pickle", "canary"),
    ],
)
def test_forged_parts_are_refused(parts):
    with pytest.raises(WireError):
        unpack(forged(*parts))


@settings(max_examples=60, derandomize=True, database=None, deadline=None)
@given(st.lists(st.sampled_from(list(COLUMNS))), st.lists(st.integers(0, 2)))
def test_any_selection_is_copied(names, rows):
    frame = FRAME[names].iloc[rows]
    pd.testing.assert_frame_equal(unpack(pack(frame)), frame, check_exact=True)


@pytest.mark.slow
def test_a_tensor_keeps_its_type_and_gradient(copy):
    torch = pytest.importorskip("torch")
    weights = torch.ones(2, 3, requires_grad=True)
    (weights * 2).sum().backward()
    for tensor in (weights, weights.T * 2, weights.bfloat16(), torch.tensor(3), weights > 0):
        torch.testing.assert_close(copy(tensor), tensor, rtol=0, atol=0)
        assert copy(tensor).requires_grad == tensor.requires_grad
    torch.testing.assert_close(copy(weights).grad, weights.grad)


@pytest.mark.slow
def test_a_table_keeps_its_methods(copy):
    table = pytest.importorskip("datascience").Table().with_columns("a", [2, 1], "b", ["x", "y"])
    assert list(copy(table).sort("a").column("b")) == ["y", "x"]
    assert copy(table.take([])).labels == ("a", "b")
