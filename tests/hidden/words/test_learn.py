"""Only `test_ties` and `test_any_words` meet a tie, and one test alone runs out of pairs."""

import pytest
from hypothesis import example, given, settings
from words_strategies import (
    AWKWARD,
    NO_PAIR_TWICE,
    PROSE,
    any_word,
    corpora,
    learning,
    spelled_with,
    tie_free_learning,
)


def assert_starts_right(student, reference, frequencies, count):
    """Compare the first `count` merges. One more is asked for, in case learning stops too soon."""
    merges = list(student.learn(frequencies, count + 1))
    assert merges[:count] == reference.learn(frequencies, count), "Compared: the first merges."


@pytest.mark.points(2)
@pytest.mark.parametrize(
    "frequencies",
    [
        {"haha": 1, "a": 5},  # one frequent word outweighs two places in a rare one
        {"b": 5, "aaaa": 2},  # aa leads only if overlaps count
    ],
)
def test_most_frequent_pair(student, reference, frequencies):
    """The first merge is the most frequent pair, weighted by frequency."""
    assert_starts_right(student, reference, frequencies, 1)


@pytest.mark.points(5)
@settings(max_examples=20)
@given(tie_free_learning(corpora(spelled_with("abc"), most=6)))
@example(({"b": 5, "aaaa": 2}, 2))
@example(({"in": 9, "ink": 5, "pin": 3, "inks": 2}, 4))
def test_recounting(student, reference, case):
    """Each round recounts the pairs of the merged words, and takes the most frequent."""
    assert_starts_right(student, reference, *case)


@pytest.mark.points(5)
@settings(max_examples=30)
@given(learning(corpora(spelled_with("abcd"), most=4)))
@example(({"bac": 1}, 1))
@example(({"m": 2, "z": 2, "a": 2}, 2))
@example(({"ab": 1, "cd": 3, "abe": 2}, 1))  # ab is seen first, but cd is the first to reach 3
@example(({"abcd": 2}, 2))  # the first pair is now one that a merge has made
@example(({"abx": 1, "c": 1, "aby": 1}, 4))  # a word keeps its place when it changes
def test_ties(student, reference, case):
    """A tie goes to the pair that is seen first in the current words."""
    assert_starts_right(student, reference, *case)


@pytest.mark.points(2)
@pytest.mark.parametrize("num_merges", [0, 1, 2, 5])
def test_number_of_merges(student, num_merges):
    """Learning stops after `num_merges` merges."""
    merges = list(student.learn({"wordy": 3, "x": 2}, num_merges))
    assert len(merges) == num_merges, "Compared: the number of merges."


@pytest.mark.points(3)
@pytest.mark.parametrize(
    ("frequencies", "num_merges"),
    [({}, 0), ({}, 1), ({"xy": 3}, 3), ({"x": 1, "y": 2}, 3), ({"x": 4, "yx": 2, "zyx": 1}, 500)],
)
def test_pairs_run_out(student, reference, frequencies, num_merges):
    """Learning stops early when no pair is left, and no sooner."""
    merges = list(student.learn(frequencies, num_merges))
    expected = reference.learn(frequencies, num_merges)
    assert len(merges) == len(expected), "Compared: the number of merges."


@pytest.mark.points(1)
def test_calls_are_independent(student):
    """Each call returns a new list, and leaves the dict passed in as it was."""
    first = student.learn.watch({"up": 2}, 2)
    merges = first.value
    assert isinstance(merges, list | tuple), "learn must return a list"
    assert student.learn({"in": 3}, 2) != merges, "other words must give other merges"
    assert first.value == merges, "a later call changed the list that this call returned"
    frequencies_after, _ = student.learn.arguments_after({"up": 2}, 2)
    assert frequencies_after == {"up": 2}, "learn changed the dict that it was given"


@pytest.mark.points(3)
@settings(max_examples=10)
@given(learning(corpora(any_word, most=3)))
@example(({"x": 3}, 1))
@example((PROSE, 25))
@example((AWKWARD, 30))
@example(({NO_PAIR_TWICE: 1}, 129))
def test_any_words(student, reference, case):
    """The merges are right for any words, in any script, however many are asked for."""
    assert list(student.learn(*case)) == reference.learn(*case)
