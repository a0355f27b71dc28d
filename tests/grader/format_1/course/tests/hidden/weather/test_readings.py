import pytest


@pytest.mark.points(4)
@pytest.mark.parametrize("place", ["hill", "valley"])
def test_other_places(student, reference, place):
    """Any place can be asked for, even one that is not in the file."""
    assert list(student.read_temperatures(place)) == reference.read_temperatures(place)
