import pytest
from gpt2_strategies import long_tailed_corpus, piece_counts
from hypothesis import example, given, settings
from hypothesis import strategies as st

# Times the reference's CPU time. benchmarks/timed_margin.py shows the room on either side.
ALLOWANCE = 20
LARGE = long_tailed_corpus(seed=2019)


@pytest.mark.points(1)
@pytest.mark.parametrize("pieces", [{"xyz": 1, "yz": 2}, {"ab": 3, "zzz": 2}])
def test_most_frequent_pair(student, reference, pieces):
    """The first merge is the most frequent pair, weighted by the counts of the pieces."""
    merges = list(student.train_fast(pieces, 2))
    assert merges[:1] == reference.train_fast(pieces, 1), "Compared: the first merge."


@pytest.mark.points(2)
@settings(max_examples=40)
@given(piece_counts("abĠ"), st.integers(0, 30))
@example({}, 3)
@example({"aaaaaaa": 2, "aaa": 1}, 9)
@example({"ababab": 1, "ba": 1}, 9)
@example({"zzq": 1, "zz": 2, "aaq": 1, "aa": 1}, 3)  # zz is older than aa
@example({"!!x": 1, "ŃŃ": 1}, 2)  # even the last symbol comes before the first merged token
def test_same_merges(student, reference, pieces, num_merges):
    """The counts stay right from merge to merge, so the merges are those of `train`."""
    assert list(student.train_fast(pieces, num_merges)) == reference.train_fast(pieces, num_merges)


@pytest.mark.points(1)
def test_calls_are_independent(student):
    """Each call returns a new list, and leaves the dict passed in as it was."""
    first = student.train_fast.watch({"xyz": 2}, 2)
    merges = first.value
    assert isinstance(merges, list | tuple), "train_fast must return a list"
    assert student.train_fast({"abc": 3}, 2) != merges, "other pieces must give other merges"
    assert first.value == merges, "a later call changed the list that this call returned"
    pieces_after, _ = student.train_fast.arguments_after({"xyz": 2}, 2)
    assert pieces_after == {"xyz": 2}, "train_fast changed the dict that it was given"


@pytest.mark.points(9)
def test_speed(student, reference):
    """Speed: there is time to visit only the pieces that hold a merge's pair, not to recount."""
    expected, reference_seconds = reference.train_fast.timed(*LARGE)
    merges, seconds = student.train_fast.timed(*LARGE)
    assert list(merges) == expected
    fast_enough = seconds <= ALLOWANCE * reference_seconds
    assert fast_enough, (
        "the merges are right, but too slow. Count the pairs once, and note which pieces hold "
        "each pair. After a merge, correct the counts for those pieces alone"
    )
