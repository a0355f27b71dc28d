import pytest


@pytest.mark.points(1)
def test_vocabulary(student):
    """The special tokens come first, then all 256 symbols, then the merged tokens."""
    vocab, _ = student.train(["hi hi"], 258, ["<s>"])
    assert len(vocab) == 258, "the vocabulary should be full"
    ids = [vocab.get(token) for token in ["<s>", "!", "z", "Ġ", "hi"]]
    assert ids == [0, 1, 90, 221, 257], "Compared: the ids of <s>, !, z, Ġ and hi."


@pytest.mark.points(1)
def test_merges(student):
    """Each round merges the most frequent pair within pieces; a tie goes to the smallest ids."""
    assert list(student.train(["ox", "ox", "an"], 257, [])[1]) == [("o", "x")]
    assert list(student.train(["a.a.a.b", "y"], 300, [])[1]) == []
    assert list(student.train(["cd", "ab", "ef"], 257, [])[1]) == [("a", "b")]
    assert list(student.train(["abc", "yz"], 258, [])[1]) == [("a", "b"), ("y", "z")]
