import pytest
from gpt2_strategies import END, joined
from hypothesis import example, given, settings
from hypothesis import strategies as st


@pytest.mark.points(1)
def test_special_tokens(student):
    """Each special token is a part of its own."""
    parts = student.split_special("hi<s>you</s>there<s>!", ["<s>", "</s>"])
    tokens = [part for part in parts if part in ("<s>", "</s>")]
    assert tokens == ["<s>", "</s>", "<s>"], "Compared: the special tokens among the parts."


@pytest.mark.points(1)
def test_text_between(student):
    """The text between special tokens is kept as it is."""
    parts = student.split_special(" a b <s>\nc<s> ", ["<s>"])
    stretches = [part for part in parts if part != "<s>"]
    assert stretches == [" a b ", "\nc", " "], "Compared: the parts that are not special tokens."


@pytest.mark.points(2)
@settings(max_examples=25)
@given(
    joined([END, "a", " ", "\n", "<|", "endoftext", "[PAD]", "P", "a.b", "a-b"], 6),
    st.lists(st.sampled_from([END, "[PAD]", "a.b"]), min_size=1, unique=True),
)
@example(END + END, [END])
@example(f"a {END} b\n", [END])
def test_any_text(student, reference, text, special_tokens):
    """The parts are right for any text, and for special tokens of any characters."""
    parts = student.split_special(text, special_tokens)
    assert list(parts) == reference.split_special(text, special_tokens)


@pytest.mark.points(1)
@settings(max_examples=25)
@given(
    st.text("ab", min_size=2, max_size=8),
    st.lists(st.text("ab", min_size=1, max_size=3), min_size=2, max_size=3, unique=True),
)
@example("abc", ["ab", "abc"])
@example("abc", ["abc", "ab"])
@example("abcd", ["bcd", "ab"])
def test_overlaps(student, reference, text, special_tokens):
    """Of special tokens that overlap, the leftmost wins, and then the longest."""
    parts = [part for part in student.split_special(text, special_tokens) if part != ""]
    assert parts == reference.split_special(text, special_tokens)


@pytest.mark.points(1)
@pytest.mark.parametrize(
    ("text", "special_tokens"),
    [("", []), ("", [END]), (END, []), (" a\nb ", []), (" ", [END]), ("<s><s>", ["<s>"])],
)
def test_no_empty_parts(student, reference, text, special_tokens):
    """No part is empty, and a text without special tokens stays whole."""
    parts = student.split_special(text, special_tokens)
    assert list(parts) == reference.split_special(text, special_tokens)


@pytest.mark.points(1)
def test_new_list(student):
    """Each call returns a new list, which later calls leave alone."""
    first = student.split_special.watch("hi<s>you", ["<s>"])
    parts = first.value
    assert list(parts)[:1] == ["hi"], "Compared: the first part."
    student.split_special("bye", ["<s>"])
    assert first.value == parts, "a later call changed the list that this call returned"
