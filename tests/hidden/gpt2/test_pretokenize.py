import pytest
from gpt2_strategies import AWKWARD, PROSE, joined, unicode_texts
from hypothesis import example, given, settings

CONTRACTIONS = ["'s", "'t", "'re", "'ve", "'m", "'ll", "'d"]
# Every character that is whitespace, then those that are easily taken for it.
WHITESPACE = "\t\n\v\f\r \x85\xa0\u1680\u2028\u2029\u202f\u205f\u3000"
WHITESPACE += "".join(map(chr, range(0x2000, 0x200B)))
NOT_WHITESPACE = "\x00\x1c\x1d\x1e\x1f\u180e\u200b\ufeff"


@pytest.mark.points(3)
@settings(max_examples=25)
@given(joined(["a", "Zy", "7", "05", "!", "_", "-.", " a", " 7", " ?"]))
@example("")
def test_runs(student, reference, text):
    """Letters, numbers and other characters form separate runs, each with its leading space."""
    assert list(student.pretokenize(text)) == reference.pretokenize(text)


@pytest.mark.points(3)
@settings(max_examples=25)
@given(joined([*CONTRACTIONS, "'", "a", "'S", "'l", "'r", "!", " "], 5))
@example("a" + "".join(CONTRACTIONS))
@example("a'LL")
@example("a’s")
@example("l'été")
@example("a'sa")
@example("a 's")
@example("a!'s")
def test_contractions(student, reference, text):
    """The seven contractions, in lower case, count only where a piece starts."""
    assert list(student.pretokenize(text)) == reference.pretokenize(text)


@pytest.mark.points(3)
@settings(max_examples=30)
@given(joined([" ", "\n", "a", "\t", "  ", "1", "."]))
@example("a  b")
@example("a\nb")
@example("a \n b")
@example("a  ")
@example("a ")
def test_whitespace(student, reference, text):
    """Whitespace gives up its last character to what follows, but only a space joins a run."""
    assert list(student.pretokenize(text)) == reference.pretokenize(text)


@pytest.mark.points(2)
@pytest.mark.parametrize(
    "text",
    ["aé", "aǅʰ中", "1²", "1½", "1Ⅷ", "1٣", "a½", "一1", "e\u0301!", "a🙂!", "नमस्ते", "a\xa0b"],
)
def test_categories(student, reference, text):
    """A character's kind comes from its Unicode category."""
    assert list(student.pretokenize(text)) == reference.pretokenize(text)


@pytest.mark.points(1)
@pytest.mark.parametrize("text", ["!\x85!", "!\x1c!", f"!{WHITESPACE}", f"!{NOT_WHITESPACE}!"])
def test_what_is_whitespace(student, reference, text):
    """Whitespace is exactly what the handout lists."""
    assert list(student.pretokenize(text)) == reference.pretokenize(text)


@pytest.mark.points(1)
def test_new_list(student):
    """Each call returns a new list, which later calls leave alone."""
    first = student.pretokenize.watch("go on")
    pieces = first.value
    assert list(pieces)[:1] == ["go"], "Compared: the first piece."
    student.pretokenize("stop")
    assert first.value == pieces, "a later call changed the list that this call returned"


@pytest.mark.points(1)
@settings(max_examples=25)
@given(unicode_texts())
@example(PROSE)
@example(AWKWARD)
def test_any_text(student, reference, text):
    """The pieces are right for any text, in any script."""
    assert list(student.pretokenize(text)) == reference.pretokenize(text)
