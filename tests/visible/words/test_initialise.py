import pytest


@pytest.mark.points(1)
def test_symbols(student):
    """A word becomes its characters and the end-of-word marker, and keeps its frequency."""
    assert student.initialise({"low": 5}) == {("l", "o", "w", "</w>"): 5}


@pytest.mark.points(1)
def test_order(student):
    """The words stay in their order."""
    starts = [symbols[:1] for symbols in student.initialise({"to": 2, "an": 7})]
    assert starts == [("t",), ("a",)], "Compared: the words' first symbols."
