import pytest


@pytest.mark.points(4)
def test_two_stations(student):
    """Each station has an average of its own, which follows its readings."""
    coast, hill = student.Station(), student.Station()
    coast.record(4.5)
    hill.record(-1.5)
    assert coast.average() == pytest.approx(4.5)
    hill.record(0.0)
    hill.record(-3.0)
    assert hill.average() == pytest.approx(-1.5)
