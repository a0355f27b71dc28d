from itertools import islice

import pytest
from bpe_strategies import (
    AWKWARD,
    LETTER_PAIRS,
    PROSE,
    rival_merges,
    table_over,
    unicode_with_table,
)
from hypothesis import example, given, settings

XY_THEN_Z = {(120, 121): 256, (256, 122): 257}


def assert_starts_right(student, reference, text, merges):
    """Encode `text` with dots after it, and compare only the ids that come from `text`."""
    expected = reference.encode(text, merges)
    ids = list(student.encode(text + "....", merges))
    assert ids[: len(expected)] == expected, "Compared: how the result starts."


@pytest.mark.points(3)
@pytest.mark.parametrize("text", ["yx", "xy", "xy, xy, xy"])
def test_one_merge(student, reference, text):
    """A merge applies wherever its pair stands."""
    assert_starts_right(student, reference, text, {(120, 121): 256})


@pytest.mark.points(2)
@pytest.mark.parametrize("text", ["wx yz", "yz wx", "yz"])
def test_several_merges(student, reference, text):
    """Each merge of the table applies, even after one that found nothing."""
    assert_starts_right(student, reference, text, {(119, 120): 256, (121, 122): 257})


@pytest.mark.points(3)
@pytest.mark.parametrize(
    ("text", "merges"),
    [
        ("xyz", XY_THEN_Z),
        ("wxy", {(120, 121): 256, (119, 256): 257}),
        ("wxyz", {(119, 120): 256, (121, 122): 257, (256, 257): 258}),
        ("x y\n", {(120, 32): 256, (121, 10): 257, (256, 257): 258}),
    ],
)
def test_merges_of_merges(student, reference, text, merges):
    """A merge also applies to the tokens that earlier merges made."""
    assert_starts_right(student, reference, text, merges)


@pytest.mark.points(6)
@settings(max_examples=60)
@given(rival_merges())
@example(("xyz", {(121, 122): 256, (120, 121): 257}))
@example(("xyzxy", {(121, 122): 256, (120, 121): 257}))
@example(("yzxyz", {(121, 122): 256, (120, 121): 257}))
@example(("xxxx", {(120, 120): 256, (256, 120): 257}))
@example(("xyz", {(120, 121): 256, (121, 122): 257, (120, 257): 258}))
def test_merge_order(student, reference, case):
    """Merges apply in learned order, not by longest match."""
    assert list(student.encode(*case)) == reference.encode(*case)


@pytest.mark.points(2)
@settings(max_examples=20)
@given(unicode_with_table())
@example(("ñ", {}))
@example(("xy" + AWKWARD, XY_THEN_Z))
def test_round_trip(student, reference, case):
    """Merging loses nothing: any text can be decoded again, even one unlike the training text."""
    text, merges = case
    ids = list(student.encode(text, merges))
    known = [*range(256), *merges.values()]
    assert all(token in known for token in ids), "each id must be a byte or the id of a merge"
    assert reference.decode(ids, merges) == text
    assert not merges or len(ids) < len(text.encode()), "nothing was merged"


@pytest.mark.points(2)
def test_short_texts(student):
    """The ids depend only on the text and the merges given, however few there are of either."""
    assert list(student.encode("", {})) == []
    assert list(student.encode("x", XY_THEN_Z)) == [120]
    ids = student.encode("xy", {})
    assert not isinstance(ids, bytes), "encode must return a list of ids, not bytes"
    assert list(ids) == [120, 121]
    assert list(student.encode("xy", XY_THEN_Z)) == [256]
    assert list(student.encode("xy", {(121, 120): 256, (120, 121): 257})) == [257]
    assert list(student.encode("xyz", XY_THEN_Z)) == [257]


@pytest.mark.points(1)
@pytest.mark.parametrize(
    "merges", [{(120, 121): 300}, {(121, 122): 256, (120, 121): 1_000, (1_000, 33): 12_000}]
)
def test_ids_with_gaps(student, reference, merges):
    """The ids are those in the table, which may skip numbers."""
    assert_starts_right(student, reference, "xyz xy!", merges)


@pytest.mark.points(1)
def test_calls_are_independent(student):
    """Each call returns a new list, and leaves the table as it was."""
    first = student.encode.watch("xy, xy.", {(120, 121): 256})
    ids = first.value
    assert student.encode("xy, xy.", {(44, 32): 256}) != ids, "other merges must give other ids"
    assert first.value == ids, "a later call changed the list that this call returned"
    _, merges_after = student.encode.arguments_after("xyz.", XY_THEN_Z)
    assert merges_after == XY_THEN_Z, "encode changed the table that it was given"


@pytest.mark.points(2)
@settings(max_examples=15)
@given(unicode_with_table())
@example((PROSE, table_over(PROSE.encode(), range(0, 200, 7))))
@example(("xyz xy xyz", XY_THEN_Z))
@example((AWKWARD, table_over(AWKWARD.encode(), range(0, 90, 5))))
@example(("x" * 399, {(120, 120): 256, (256, 256): 257, (257, 120): 258, (257, 257): 259}))
@example(("hedge a bad cliff", dict(islice(LETTER_PAIRS.items(), 400))))
def test_any_text(student, reference, case):
    """The ids are right for any text, long or short, and for large tables."""
    assert list(student.encode(*case)) == reference.encode(*case)
