import pytest


@pytest.mark.points(1)
def test_every_occurrence(student):
    """The pair is joined wherever it stands, from left to right."""
    words = {("a", "a", "a", "h", "a", "a", "</w>"): 2}
    assert student.merge(words, ("a", "a")) == {("aa", "a", "h", "aa", "</w>"): 2}
    assert student.merge({("a", "</w>"): 4}, ("a", "</w>")) == {("a</w>",): 4}


@pytest.mark.points(1)
def test_whole_symbols(student):
    """Only whole symbols match."""
    assert student.merge({("es", "t", "</w>"): 1}, ("s", "t")) == {("es", "t", "</w>"): 1}
    assert student.merge({("e", "st", "</w>"): 1}, ("es", "t")) == {("e", "st", "</w>"): 1}
    assert student.merge({("es", "t", "</w>"): 1}, ("es", "t")) == {("est", "</w>"): 1}


@pytest.mark.points(1)
def test_order(student):
    """All the words stay, in their order."""
    words = {("n", "o", "</w>"): 5, ("a", "</w>"): 2}
    starts = [symbols[0] for symbols in student.merge(words, ("n", "o"))]
    assert starts == ["no", "a"], "Compared: the words' first symbols."


@pytest.mark.points(1)
def test_new_dict(student):
    """The result is a new dict: the one passed in is left as it was."""
    words = {("u", "p", "</w>"): 3}
    starts = [symbols[0] for symbols in student.merge(words, ("u", "p"))]
    assert starts == ["up"], "Compared: the word's first symbol."
    words_after, _ = student.merge.arguments_after(words, ("u", "p"))
    assert words_after == words, "merge changed the dict that it was given"
    result = student.merge.watch(words, ("n", "o"))
    assert not result.is_argument, "with nothing to merge, return a copy of the dict"
