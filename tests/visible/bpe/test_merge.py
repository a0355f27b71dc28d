import pytest


@pytest.mark.points(1)
def test_every_occurrence(student):
    """Every occurrence of the pair is replaced, and all other ids are kept."""
    assert list(student.merge([1, 2], (1, 2), 9)) == [9]
    assert list(student.merge([1, 2, 3], (1, 2), 9)) == [9, 3]
    assert list(student.merge([1, 2, 3, 1, 2], (1, 2), 9)) == [9, 3, 9]
    assert list(student.merge([2, 1, 3, 1], (1, 2), 9)) == [2, 1, 3, 1]
    assert list(student.merge([3, 2, 3, 1, 2, 1, 2], (1, 2), 9)) == [3, 2, 3, 9, 9]
    assert list(student.merge([], (1, 2), 9)) == []


@pytest.mark.points(1)
def test_left_to_right(student):
    """Of two occurrences that overlap, the left one is merged."""
    assert list(student.merge([1, 1, 1, 2, 1, 1], (1, 1), 9)) == [9, 1, 2, 9]


@pytest.mark.points(1)
def test_input_unchanged(student):
    """The result is a new list: the one passed in is left as it was."""
    merged = list(student.merge([1, 2, 3, 4], (1, 2), 9))
    assert merged[:2] == [9, 3], "Compared: how the result starts."
    ids, _, _ = student.merge.arguments_after([1, 2, 3], (1, 2), 9)
    assert ids == [1, 2, 3], "merge changed the list that it was given"
    for ids in ([3, 4], [3]):
        result = student.merge.watch(ids, (1, 2), 9)
        assert not result.is_argument, "with nothing to merge, return a copy of the list"
