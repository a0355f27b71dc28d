import pytest
from hypothesis import example, given, settings
from words_strategies import AWKWARD, END, PROSE, any_word, corpora


@pytest.mark.points(2)
@pytest.mark.parametrize("word", ["I", "see", "w" * 60])
def test_characters(student, word):
    """A word's symbols start with its characters."""
    starts = [symbols[: len(word)] for symbols in student.initialise({word: 1})]
    assert starts == [tuple(word)], "Compared: how the word starts."


@pytest.mark.points(1)
def test_marker(student):
    """Each word ends with the marker, as one symbol."""
    endings = [symbols[-1] for symbols in student.initialise({"on": 3, "noon": 4})]
    assert endings == [END, END], "Compared: the words' last symbols."


@pytest.mark.points(1)
def test_frequencies(student):
    """Each word is split, and keeps its frequency."""
    words = student.initialise({"no": 3, "noon": 40, "on": 3})
    assert "noon" not in words, "the words must be split into symbols"
    assert list(words.values()) == [3, 40, 3], "Compared: the frequencies."


@pytest.mark.points(1)
def test_order(student):
    """The words are split, and stay in the order in which they were given."""
    words = student.initialise({"me": 2, "you": 3, "i": 1})
    assert "you" not in words, "the words must be split into symbols"
    assert [symbols[0][0] for symbols in words] == ["m", "y", "i"], "Compared: the first letters."


@pytest.mark.points(1)
def test_new_dict(student):
    """Each call returns a new dict, and leaves the one passed in as it was."""
    first = student.initialise.watch({"up": 2})
    words = first.value
    assert "up" not in words, "the words must be split into symbols"
    assert student.initialise({"in": 3}) != words, "other words must give another result"
    assert first.value == words, "a later call changed the dict that this call returned"
    [frequencies_after] = student.initialise.arguments_after({"up": 2})
    assert frequencies_after == {"up": 2}, "initialise changed the dict that it was given"


@pytest.mark.points(2)
@settings(max_examples=12)
@given(corpora(any_word))
@example({})
@example({"w" * 60: 2})
@example(AWKWARD)
@example(PROSE)
def test_any_words(student, reference, frequencies):
    """The result is right for any words, in any script."""
    words, expected = student.initialise(frequencies), reference.initialise(frequencies)
    assert words == expected
    assert list(words) == list(expected), "the words must keep their order"
