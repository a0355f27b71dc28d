import pytest


@pytest.mark.points(0)
def test_form(student):
    """The answer is a whole number (whether it is the right one is not checked)."""
    assert type(student.frosty_days) is int, "frosty_days must be a whole number"
