"""Only `test_ends` and `test_any_words` look at the end of a word, where most slips show."""

import pytest
from hypothesis import example, given, settings
from words_strategies import AWKWARD, END, PROSE, partly_merged, spelled_with, words_with_pair


def assert_starts_right(student, reference, symbols, pair):
    """Merge in a word that starts with `symbols`, and compare only what comes from those."""
    words = {(*symbols, "s", END): 3}
    [expected] = [word[:-2] for word in reference.merge(words, pair)]
    starts = [word[: len(expected)] for word in student.merge(words, pair)]
    assert starts == [expected], "Compared: how the word starts."


@pytest.mark.points(2)
@pytest.mark.parametrize("word", ["na", "ana", "banana", "nnaa"])
def test_every_occurrence(student, reference, word):
    """The pair is joined wherever it stands."""
    assert_starts_right(student, reference, tuple(word), ("n", "a"))


@pytest.mark.points(2)
@pytest.mark.parametrize(
    ("symbols", "pair"),
    [
        (("an", "a", "n", "a"), ("n", "a")),
        (("n", "as", "n", "a"), ("n", "a")),
        (("i", "ng", "in", "g"), ("in", "g")),
    ],
)
def test_whole_symbols(student, reference, symbols, pair):
    """Both halves match whole symbols, which may have several letters."""
    assert_starts_right(student, reference, symbols, pair)


@pytest.mark.points(2)
@pytest.mark.parametrize(
    ("words", "pair"),
    [
        ({}, ("s", END)),
        ({("s</w>",): 2}, ("s", END)),
        ({("a", "s", END): 2}, ("s", END)),
        ({("s", "o", END): 2}, ("s", END)),
        ({("go", "ing</w>"): 7}, ("go", "ing</w>")),
        ({("i", "n", END): 1, ("i", "n", "k", END): 9}, ("i", "n")),
    ],
)
def test_ends(student, reference, words, pair):
    """The end of a word is handled, whether or not it is part of the pair."""
    assert student.merge(words, pair) == reference.merge(words, pair)


@pytest.mark.points(2)
@pytest.mark.parametrize("length", [2, 3, 4, 5, 61])
def test_runs(student, reference, length):
    """A run of one symbol is merged two by two, from the left."""
    assert_starts_right(student, reference, ("o",) * length, ("o", "o"))


@pytest.mark.points(2)
def test_words_stay(student):
    """Every word keeps its frequency and its place, changed or not."""
    merged = student.merge({(*"so", END): 2, (*"the", END): 3, (*"at", END): 1}, ("t", "h"))
    assert (*"the", END) not in merged, "the pair must be merged"
    assert list(merged.values()) == [2, 3, 1], "Compared: the frequencies, in order."


@pytest.mark.points(1)
def test_input_unchanged(student):
    """The pair is merged, and the dict passed in is left as it was."""
    words = {(*"the", END): 3, (*"so", END): 2}
    assert any("th" in word for word in student.merge(words, ("t", "h"))), "the pair must be merged"
    words_after, _ = student.merge.arguments_after(words, ("t", "h"))
    assert words_after == words, "merge changed the dict that it was given"


@pytest.mark.points(1)
def test_new_dict(student):
    """Each call returns a new dict, even if there is nothing to merge."""
    first = student.merge.watch({(*"the", END): 3}, ("t", "h"))
    merged = first.value
    assert student.merge({(*"the", END): 3}, ("h", "e")) != merged, "the pair must be merged"
    assert first.value == merged, "a later call changed the dict that this call returned"
    for words in ({(*"the", END): 3}, {(*"so", END): 2}, {}):
        result = student.merge.watch(words, ("t", "h"))
        assert not result.is_argument, "merge returned the very dict that it was given"


@pytest.mark.points(2)
@settings(max_examples=30)
@given(words_with_pair(spelled_with("ab")))
@example((partly_merged(AWKWARD)[0], ("\\", "1")))
@example((partly_merged(PROSE)[0], ("t", "h")))
@example((partly_merged(AWKWARD)[0], (".", "b")))
@example((partly_merged(AWKWARD)[0], ("*", "(")))
@example((partly_merged(AWKWARD)[0], ("S", "T")))
def test_any_words(student, reference, case):
    """The result is right for any words, at any stage of learning."""
    merged, expected = student.merge(*case), reference.merge(*case)
    assert merged == expected
    assert list(merged) == list(expected), "the words must keep their order"
