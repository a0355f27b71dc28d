import pytest
from hypothesis import given
from hypothesis import strategies as st


@pytest.mark.points(4)
@given(st.lists(st.floats(-90, 60), min_size=1))
def test_any_values(student, reference, values):
    """The mean is right for any temperatures."""
    # Near 0 a relative tolerance is too strict, so give an absolute one.
    assert student.mean(values) == pytest.approx(reference.mean(values), abs=1e-9)
