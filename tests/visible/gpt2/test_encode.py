import pytest


@pytest.mark.points(1)
def test_merge_order(student):
    """Merges apply in the order of the list, whatever their ids."""
    vocab = {"a": 0, "b": 1, "c": 2, "ab": 3, "bc": 4}
    assert list(student.encode("abc", vocab, [("b", "c"), ("a", "b")], [])) == [0, 4]
    assert list(student.encode("abcab", vocab, [("b", "c"), ("a", "b")], [])) == [0, 4, 3]
    assert list(student.encode("abc", vocab, [("a", "b"), ("b", "c")], [])) == [3, 2]
    vocab = {"a": 0, "b": 1, "c": 2, "bc": 3, "ab": 4}
    assert list(student.encode("bcabc", vocab, [("b", "c"), ("a", "b")], [])) == [3, 0, 3]


@pytest.mark.points(1)
def test_pieces(student):
    """The text is cut into special tokens and pieces, and each piece is spelled in symbols."""
    assert list(student.encode("a a", {"a": 0, "Ġ": 1, "aĠ": 2}, [("a", "Ġ")], [])) == [0, 1, 0]
    assert list(student.encode("a a", {"a": 0, "Ġ": 1, "Ġa": 2}, [("Ġ", "a")], [])) == [0, 2]
    assert list(student.encode("é", {"Ã": 0, "©": 1}, [], [])) == [0, 1]
    assert list(student.encode("s<s>", {"<s>": 0, "<": 1, ">": 2, "s": 3}, [], ["<s>"])) == [3, 0]
