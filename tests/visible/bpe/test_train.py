import pytest


@pytest.mark.points(1)
def test_most_frequent_pair(student):
    """Each round merges the most frequent pair, until the vocabulary is full."""
    assert student.train("abbb", 257) == {(98, 98): 256}
    assert student.train("aaabaaa", 258) == {(97, 97): 256, (256, 97): 257}
    assert student.train("ab" * 8, 259) == {(97, 98): 256, (256, 256): 257, (257, 257): 258}


@pytest.mark.points(1)
def test_bytes(student):
    """Training starts from the UTF-8 bytes of the whole text, spaces included."""
    assert list(student.train("a a b", 257)) == [(97, 32)]
    assert list(student.train("éé", 257)) == [(195, 169)]


@pytest.mark.points(1)
def test_tie(student):
    """A tie goes to the pair that comes first."""
    assert list(student.train("abaa", 258))[:1] == [(97, 98)], "Compared: the first merge."


@pytest.mark.points(1)
def test_pairs_run_out(student):
    """Training stops early when no pair is left."""
    assert list(student.train("ab", 300)) == [(97, 98)]
    assert student.train("", 300) == {}
