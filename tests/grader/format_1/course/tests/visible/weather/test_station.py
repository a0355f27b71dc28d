import pytest


@pytest.mark.points(1)
def test_average(student):
    """A station averages what it has recorded."""
    station = student.Station()
    station.record(1.0)
    station.record(2.0)
    station.record(6.0)
    assert station.average() == pytest.approx(3.0)
