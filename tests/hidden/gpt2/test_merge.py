import pytest
from hypothesis import example, given, settings
from hypothesis import strategies as st

TOKENS = st.sampled_from(["a", "b", "ab", "aa"])


@pytest.mark.points(1)
def test_every_occurrence(student):
    """Every occurrence of the pair is joined, from left to right."""
    merged = list(student.merge(["x", "x", "x", "y", "x", "x", "z", "z"], ("x", "x")))
    assert merged[:4] == ["xx", "x", "y", "xx"], "Compared: how the result starts."


@pytest.mark.points(1)
@settings(max_examples=30)
@given(st.lists(TOKENS, max_size=10), st.tuples(TOKENS, TOKENS))
@example(["x"] * 5, ("x", "x"))
@example(["x", "y", "y", "x", "y", "x"], ("x", "y"))
@example(["x", "y", "z"] * 100, ("x", "y"))
@example(["xy", "z"], ("x", "yz"))
@example(["Ġx", "y", "x", "yz"], ("x", "y"))
@example(["\\", ".", "\\", "x"], ("\\", "."))
def test_any_tokens(student, reference, tokens, pair):
    """The result is right for any tokens, up to the last one."""
    assert list(student.merge(tokens, pair)) == reference.merge(tokens, pair)


@pytest.mark.points(1)
def test_new_list(student):
    """Each call returns a new list, and the one that was given stays as it was."""
    tokens = ["x", "y", "x", "y"]
    first = student.merge.watch(tokens, ("x", "y"))
    merged = first.value
    assert "xy" in merged, "the pair must be joined"
    tokens_after, _ = student.merge.arguments_after(tokens, ("y", "x"))
    assert tokens_after == tokens, "merge changed the list that it was given"
    assert first.value == merged, "a later call changed the list that this call returned"
    for unmerged in (["y", "z"], ["z"], []):
        result = student.merge.watch(unmerged, ("x", "y"))
        assert not result.is_argument, "merge returned the very list that it was given"
