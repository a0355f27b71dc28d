"""Only `test_ends` and `test_any_ids` look at the end of the result, where most slips show."""

import pytest
from bpe_strategies import PROSE, id_lists
from hypothesis import example, given, settings


def assert_starts_right(student, reference, ids, pair, new_id):
    """Merge `ids` with more ids after them, and compare only the part that comes from `ids`."""
    expected = reference.merge(ids, pair, new_id)
    merged = list(student.merge([*ids, 8, *pair], pair, new_id))
    assert merged[: len(expected)] == expected, "Compared: how the result starts."


@pytest.mark.points(2)
@pytest.mark.parametrize("times", [1, 2, 5])
def test_every_occurrence(student, times):
    """Each occurrence of the pair gives one new id."""
    merged = list(student.merge([5, 6, 7] * times + [7], (5, 6), 256))
    assert merged.count(256) == times, "Compared: how often 256 is in the result."


@pytest.mark.points(2)
@pytest.mark.parametrize(
    ("ids", "pair"),
    [
        ([5, 0, 7], (5, 0)),
        ([5, 5, 0, 0, 7], (5, 0)),
        ([0, 5, 7, 0, 7], (5, 0)),
        ([5, 0, 5, 0, 7], (5, 0)),
        ([15, 0, 5, 10, 5, 0, 50], (5, 0)),
        ([12, 3, 1, 23, 7], (1, 23)),  # the same digits, cut in another place
    ],
)
def test_only_the_pair(student, reference, ids, pair):
    """The pair is replaced wherever it stands, and nothing that only resembles it."""
    assert_starts_right(student, reference, ids, pair, 256)


@pytest.mark.points(2)
@pytest.mark.parametrize("ids", [[], [3], [4], [3, 4], [4, 3], [6, 3, 4], [3, 4, 3], [3, 4, 6]])
def test_ends(student, reference, ids):
    """The ends of the list are handled, whether or not they are part of the pair."""
    assert list(student.merge(ids, (3, 4), 300)) == reference.merge(ids, (3, 4), 300)


@pytest.mark.points(2)
@pytest.mark.parametrize("length", [2, 3, 4, 5, 397])
def test_runs(student, reference, length):
    """A run of one id is merged two by two, from the left."""
    assert_starts_right(student, reference, [700] * length, (700, 700), 701)


@pytest.mark.points(1)
def test_input_unchanged(student):
    """The pair is merged, and the list passed in is left as it was."""
    ids = [5, 6, 7, 5, 6]
    merged = list(student.merge(ids, (5, 6), 256))
    assert 256 in merged and len(merged) > 1, "the result must hold 256, and more than that"
    ids_after, _, _ = student.merge.arguments_after(ids, (5, 6), 256)
    assert ids_after == ids, "merge changed the list that it was given"


@pytest.mark.points(1)
def test_new_list(student):
    """Each call returns a new list, even if there is nothing to merge."""
    first = student.merge.watch([5, 6, 7, 5, 6], (5, 6), 256)
    merged = first.value
    assert student.merge([5, 6, 7, 5, 6], (6, 7), 256) != merged, "the pair must be merged"
    assert first.value == merged, "a later call changed the list that this call returned"
    for ids in ([5, 6], [6, 5, 7], [7], []):
        result = student.merge.watch(ids, (5, 6), 256)
        assert not result.is_argument, "merge returned the very list that it was given"


@pytest.mark.points(2)
@settings(max_examples=25)
@given(id_lists())
@example(list(PROSE.encode()))
def test_any_ids(student, reference, ids):
    """The result is right for any list of ids."""
    pair, new_id = (ids[0], ids[len(ids) // 2]), max(ids) + 1
    assert list(student.merge(ids, pair, new_id)) == reference.merge(ids, pair, new_id)
