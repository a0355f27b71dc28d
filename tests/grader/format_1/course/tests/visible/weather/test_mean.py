import pytest


@pytest.mark.points(1)
def test_example(student):
    """The mean of 0.1, 0.2 and 0.6 is 0.3."""
    assert student.mean([0.1, 0.2, 0.6]) == pytest.approx(0.3)


@pytest.mark.points(1)
def test_empty(student):
    """An empty list raises a ValueError."""
    with pytest.raises(ValueError):
        student.mean([])
