import pytest


@pytest.mark.points(4)
def test_frosty_days(student):
    """The number of days below 0 °C on the hill."""
    assert student.frosty_days == 3, "count only the hill's readings; 0 °C is not below 0 °C"
