from itertools import product
from string import ascii_lowercase

import pytest
from hypothesis import example, given, settings
from words_strategies import AWKWARD, END, PROSE, rival_merges, unseen_word_with_merges

ENDINGS = [("i", "n"), ("in", "g"), ("ing", END), ("e", "d"), ("ed", END), ("s", END)]


def assert_starts_right(student, reference, word, merges):
    """Compare the symbols before the marker, which none of these merges takes."""
    expected = reference.segment(word, merges)[:-1]
    symbols = list(student.segment(word, merges))
    assert symbols[: len(expected)] == expected, "Compared: the symbols before the marker."


@pytest.mark.points(3)
@pytest.mark.parametrize("word", ["nib", "ink", "pinning"])
def test_one_merge(student, reference, word):
    """A merge applies wherever its pair stands."""
    assert_starts_right(student, reference, word, [("i", "n")])


@pytest.mark.points(3)
@pytest.mark.parametrize("word", ["kings", "singing", "tingle"])
def test_merges_of_merges(student, reference, word):
    """A merge also applies to the symbols that earlier merges made."""
    assert_starts_right(student, reference, word, [("i", "n"), ("in", "g"), ("s", "ing")])


@pytest.mark.points(2)
@pytest.mark.parametrize("word", ["a", "s", "ing", "sing", "singing", "edged", "edges", "Zürich"])
def test_endings(student, reference, word):
    """The marker stays, and merges that hold it apply only at the end of a word."""
    assert list(student.segment(word, ENDINGS)) == reference.segment(word, ENDINGS)


@pytest.mark.points(5)
@settings(max_examples=40)
@given(rival_merges())
@example(("aaaa", [("a", "a"), ("aa", "a")]))
@example(("abcab", [("b", "c"), ("a", "b")]))
@example(("ababc", [("b", "c"), ("a", "b")]))  # ab is more frequent here, and further left
@example(("abc", [("a", "b"), ("b", "c"), ("a", "bc")]))  # abc is a symbol, but not made this way
def test_merge_order(student, reference, case):
    """Merges apply in learned order, not by longest match or from left to right."""
    assert_starts_right(student, reference, *case)


@pytest.mark.points(2)
@settings(max_examples=20)
@given(unseen_word_with_merges())
@example(("new", []))
@example(("pizza", list(product(ascii_lowercase, repeat=2))))
def test_unseen_words(student, reference, case):
    """Any word can be segmented, even one with characters that learning never saw."""
    assert list(student.segment(*case)) == reference.segment(*case)


@pytest.mark.points(2)
@pytest.mark.parametrize("word", ["the", "thereover", "Nothings,", "Straßen", "\\1a.b*", "née"])
def test_learned_merges(student, reference, word):
    """Words are cut correctly by a long list of merges that was learned from a text."""
    merges = reference.learn(AWKWARD | PROSE, 90)
    assert list(student.segment(word, merges)) == reference.segment(word, merges)


@pytest.mark.points(1)
def test_calls_are_independent(student):
    """Each call returns a new list, and leaves the merges as they were."""
    first = student.segment.watch("ink", [("i", "n")])
    symbols = first.value
    assert student.segment("ink", [("n", "k")]) != symbols, "other merges must give other symbols"
    assert first.value == symbols, "a later call changed the list that this call returned"
    _, merges_after = student.segment.arguments_after("ink", ENDINGS)
    assert merges_after == ENDINGS, "segment changed the list that it was given"
