import pytest


@pytest.mark.points(1)
def test_adjacent_pairs(student):
    """Each adjacent pair is counted, in the order in which it stands."""
    assert student.count_pairs([1, 2]) == {(1, 2): 1}
    assert student.count_pairs([1, 2, 3]) == {(1, 2): 1, (2, 3): 1}
    assert student.count_pairs([1, 2, 1, 2]) == {(1, 2): 2, (2, 1): 1}


@pytest.mark.points(1)
def test_overlaps(student):
    """Pairs that overlap all count."""
    assert student.count_pairs([1, 1, 1]) == {(1, 1): 2}
    assert student.count_pairs([1, 1, 2]) == {(1, 1): 1, (1, 2): 1}


@pytest.mark.points(1)
def test_no_pairs(student):
    """Fewer than two ids make no pair, and two make one."""
    assert student.count_pairs([]) == {}
    assert student.count_pairs([1]) == {}
    assert student.count_pairs([1, 1]) == {(1, 1): 1}
