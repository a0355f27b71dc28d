import pytest
from bpe_strategies import (
    AWKWARD,
    LETTER_PAIRS,
    PROSE,
    ids_with_table,
    table_over,
    unicode_with_table,
)
from hypothesis import example, given, settings


@pytest.mark.points(1)
def test_bytes(student):
    """An id below 256 stands for that byte."""
    assert student.decode([], {}) == ""
    assert student.decode([120], {}) == "x"
    assert student.decode([32, 120, 121, 10], {}) == " xy\n"


@pytest.mark.points(2)
def test_tokens_expand(student):
    """A merged id stands for its left part and then its right part, in the table given."""
    assert student.decode([256], {(120, 121): 256}) == "xy"
    assert student.decode([256], {(32, 122): 256}) == " z"
    doubles = {(48 + digit, 48 + digit): 256 + digit for digit in range(10)}
    for digit in range(1, 10):
        assert student.decode([256 + digit], doubles) == f"{digit}{digit}"


@pytest.mark.points(2)
def test_merges_of_merges(student):
    """Each part of a merged id may be a merged id too."""
    assert student.decode([257], {(120, 121): 256, (122, 256): 257}) == "zxy"
    assert student.decode([258], {(120, 121): 256, (256, 122): 257, (257, 256): 258}) == "xyzxy"


@pytest.mark.points(1)
def test_table_unchanged(student):
    """The table is used, and left as it was."""
    merges = {(120, 121): 256, (256, 122): 257}
    shorter = len(student.decode([256], merges))
    assert len(student.decode([257], merges)) > shorter, "257 must spell more than 256, its half"
    _, merges_after = student.decode.arguments_after([256], merges)
    assert merges_after == merges, "decode changed the table that it was given"


@pytest.mark.points(1)
@pytest.mark.parametrize(
    ("ids", "merges"),
    [
        (list(range(128)), {}),
        (list(range(256, 1_400, 17)), LETTER_PAIRS),
        ([295, 275], table_over(PROSE.encode(), [0] * 40)),  # each merge extends the one before
    ],
)
def test_large_tables(student, reference, ids, merges):
    """Long lists, large tables and deeply merged tokens are decoded."""
    assert student.decode(ids, merges) == reference.decode(ids, merges)


@pytest.mark.points(2)
@settings(max_examples=25)
@given(unicode_with_table())
@example(("ñ", {}))
@example(("€", {(226, 130): 256}))
@example((AWKWARD, table_over(AWKWARD.encode(), range(0, 90, 5))))
def test_round_trip(student, reference, case):
    """Any text comes back from its ids, even where a character is split between tokens."""
    text, merges = case
    assert student.decode(reference.encode(text, merges), merges) == text


@pytest.mark.points(2)
@pytest.mark.parametrize(
    "ids",
    [
        [255],
        [226, 130, 120],  # one character cut short: one replacement
        [237, 160, 128],  # a surrogate
        list(range(256)),
    ],
)
def test_invalid_bytes(student, reference, ids):
    """What is not valid UTF-8 becomes the replacement character."""
    assert student.decode(ids, {}) == reference.decode(ids, {})


@pytest.mark.points(1)
@settings(max_examples=15)
@given(ids_with_table())
def test_any_ids(student, reference, case):
    """Any ids can be decoded, in any order."""
    assert student.decode(*case) == reference.decode(*case)
