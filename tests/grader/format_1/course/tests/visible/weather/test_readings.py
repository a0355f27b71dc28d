import pytest


@pytest.mark.points(1)
def test_coast(student):
    """The coast's temperatures are read as numbers, in order."""
    assert list(student.read_temperatures("coast")) == [4.5, 6.0, 3.5, 2.0, 5.5, 7.0, 6.5]
