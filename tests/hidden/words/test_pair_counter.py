import pytest
from hypothesis import example, given, settings
from words_strategies import AWKWARD, END, PROSE, partly_merged, spelled_with, words_with_pair


@pytest.mark.points(2)
@pytest.mark.parametrize("words", [{("a", END): 8}, {("u", "p", END): 3, ("p", "u", END): 10}])
def test_neighbours(student, reference, words):
    """The keys are the pairs of neighbours, from the first to the last."""
    assert set(student.count_pairs(words)) == set(reference.count_pairs(words))


@pytest.mark.points(2)
@pytest.mark.parametrize("frequency", [1, 8])
def test_weighted(student, frequency):
    """A pair counts as often as its word occurs."""
    counts = student.count_pairs({("o", "x", END): frequency})
    assert counts.get(("o", "x")) == frequency, "Compared: the count of ('o', 'x')."


@pytest.mark.points(2)
def test_words_add_up(student):
    """A pair's counts in different words add up."""
    counts = student.count_pairs({(*word, END): 1 for word in ["in", "ink", "spin"]})
    assert counts.get(("i", "n")) == 3, "Compared: the count of ('i', 'n')."


@pytest.mark.points(2)
@pytest.mark.parametrize(("word", "count"), [("mmm", 2), ("mmmm", 3), ("mma" * 20, 20)])
def test_repeats(student, word, count):
    """A pair counts each time that it occurs in a word, overlaps included."""
    counts = student.count_pairs({(*word, END): 1})
    assert counts.get(("m", "m")) == count, "Compared: the count of ('m', 'm')."


@pytest.mark.points(2)
@pytest.mark.parametrize(
    "words",
    [
        {},
        {("sea</w>",): 1},
        {("se", "a</w>"): 1},
        {("s", "ea", END): 1, ("a</w>",): 1, ("se", "a", "t</w>"): 1},
    ],
)
def test_longer_symbols(student, reference, words):
    """Pairs are made of whole symbols, and never reach from one word into the next."""
    assert student.count_pairs(words) == reference.count_pairs(words)


@pytest.mark.points(1)
def test_calls_are_independent(student):
    """Each call counts in a new dict, and leaves the one passed in as it was."""
    words = {("u", "p", END): 2}
    first = student.count_pairs.watch(words)
    counts = first.value
    assert counts != words, "the result must hold pairs, not words"
    assert student.count_pairs({("i", "n", END): 3}) != counts, "other words must give other counts"
    assert first.value == counts, "a later call changed the dict that this call returned"
    [words_after] = student.count_pairs.arguments_after(words)
    assert words_after == words, "count_pairs changed the dict that it was given"


@pytest.mark.points(2)
@settings(max_examples=20)
@given(words_with_pair(spelled_with("abc")).map(lambda case: case[0]))
@example(partly_merged(PROSE, b"some places")[0])
@example(partly_merged(AWKWARD)[0])
def test_any_words(student, reference, words):
    """The counts are right for any words, at any stage of learning."""
    assert student.count_pairs(words) == reference.count_pairs(words)
