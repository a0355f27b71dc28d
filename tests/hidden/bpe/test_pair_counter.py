import pytest
from bpe_strategies import PROSE, id_lists
from hypothesis import example, given, settings


@pytest.mark.points(2)
@pytest.mark.parametrize("ids", [[7, 0], [5, 4, 3], [0, 300, 0, 300, 0], [1, 12, 11, 2, 1, 12]])
def test_neighbours(student, reference, ids):
    """The keys are the pairs of neighbours, from the first to the last."""
    assert set(student.count_pairs(ids)) == set(reference.count_pairs(ids))


@pytest.mark.points(1)
def test_one_entry_each(student):
    """A pair has one entry, however often it occurs."""
    assert len(student.count_pairs([3, 4] * 3 + [3])) == 2, "there are two different pairs"
    assert len(student.count_pairs([3, 4, 5] * 3 + [3])) == 3, "there are three different pairs"


@pytest.mark.points(2)
@pytest.mark.parametrize(("pair", "times"), [((10, 11), 1), ((20, 21), 2), ((30, 31), 5)])
def test_counts(student, pair, times):
    """A pair's count is the number of times that it occurs."""
    counts = student.count_pairs([1, 2, *pair * times, 3, 4])
    assert counts.get(pair) == times, f"Compared: the count of {pair}."


@pytest.mark.points(2)
@pytest.mark.parametrize(("token", "length"), [(40, 2), (0, 3), (41, 4), (999, 398)])
def test_runs(student, token, length):
    """In a run of one id, a pair starts at every place but the last."""
    counts = student.count_pairs([1, *[token] * length, 2])
    assert counts.get((token, token)) == length - 1, f"Compared: the count of {token, token}."


@pytest.mark.points(1)
def test_short_lists(student):
    """Two ids make one pair, and fewer make none."""
    assert student.count_pairs([8, 6]) == {(8, 6): 1}
    assert student.count_pairs([8]) == {}
    assert student.count_pairs([]) == {}


@pytest.mark.points(2)
def test_calls_are_independent(student):
    """Each call counts afresh in a new dict, and leaves the list as it was."""
    first = student.count_pairs.watch([8, 8, 8])
    counts = first.value
    assert isinstance(counts, dict), "count_pairs must return a dict"
    assert student.count_pairs([6, 6, 6]) != counts, "other ids must give other counts"
    assert first.value == counts, "a later call changed the dict that this call returned"
    assert student.count_pairs([8, 8, 8]) == counts, "the same call gave other counts before"
    [ids_after] = student.count_pairs.arguments_after([8, 6, 7])
    assert ids_after == [8, 6, 7], "count_pairs changed the list that it was given"


@pytest.mark.points(2)
@settings(max_examples=15)
@given(id_lists())
@example([4, 4])
@example([5, 4, 4, 4, 4, 5, 5])
@example(list(PROSE.encode()))
def test_any_ids(student, reference, ids):
    """The counts are right for any list of ids."""
    assert student.count_pairs(ids) == reference.count_pairs(ids)
