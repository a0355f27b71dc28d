import pytest
from gpt2_strategies import AWKWARD, END, PROSE, cut_down, unicode_texts
from hypothesis import example, given, settings
from hypothesis import strategies as st


@pytest.mark.points(1)
def test_tokens(student):
    """Each id stands for the bytes of its token, however the vocabulary is numbered."""
    vocab = {"Ġon": 50_000, "Ċ": 0, "go": 7}
    assert student.decode([7, 50_000, 50_000, 0], vocab, []) == "go on on\n"


@pytest.mark.points(2)
@settings(max_examples=15)
@given(unicode_texts())
@example("")
@example(PROSE + END + AWKWARD)
def test_round_trip(student, reference, text):
    """Decoding the ids of any text gives the text back."""
    vocab, merges = reference.train([PROSE, "🙂🙂🙂 пять пять"], 280, [END])
    ids = reference.encode(text, vocab, merges, [END])
    vocab = cut_down(vocab, reference.to_symbols(text.encode()), [END])
    assert student.decode(ids, vocab, [END]) == text


@pytest.mark.points(1)
@settings(max_examples=12)
@given(st.lists(st.integers(0, 4), min_size=1, max_size=6))
@example([1])
@example([3, 0])
def test_invalid_bytes(student, reference, ids):
    """Bytes that are not valid UTF-8 become U+FFFD."""
    vocab = {"a": 0, "Ã": 1, "©": 2, "ðŁ": 3, "ÿ": 4}
    assert student.decode(ids, vocab, []) == reference.decode(ids, vocab, [])


@pytest.mark.points(1)
@pytest.mark.parametrize("special", [END, "<new page>", "«fin»", "<｜終｜>"])
def test_special_tokens(student, special):
    """A special token stands for its own text, whatever characters it holds."""
    assert student.decode([1, 0, 1], {special: 0, "Ġa": 1}, [special]) == f" a{special} a"
