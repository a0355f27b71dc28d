import json

import pytest
from gpt2_strategies import END, LARGE_TOKENIZER, tokenizers
from hypothesis import example, given, settings


@pytest.mark.points(2)
@settings(max_examples=10)
@given(tokenizers("aĠ\"\\'", shuffled=True))
@example(({END: 0, "<a 🙂>": 1}, []))
@example(LARGE_TOKENIZER)
def test_vocab_json(student, tokenizer):
    """Any JSON reader gets the vocabulary back, quotes and backslashes included."""
    vocab_json, _ = student.save(*tokenizer)
    try:
        vocab = json.loads(vocab_json)
    except ValueError:
        vocab = None
    assert vocab is not None, "the text of vocab.json is not valid JSON"
    assert vocab == tokenizer[0]


@pytest.mark.points(1)
def test_line_for_each_merge(student):
    """A merge is written as a line: its two tokens, with one space between them."""
    _, merges_txt = student.save({"a": 0, "Ġ": 1, "Ġa": 2, "Ġaa": 3}, [("Ġ", "a"), ("Ġa", "a")])
    assert merges_txt.splitlines()[-2:] == ["Ġ a", "Ġa a"], "Compared: the last two lines."


@pytest.mark.points(1)
@settings(max_examples=10)
@given(tokenizers("aĠ#\\", shuffled=True))
@example(({"a": 0}, []))
@example(LARGE_TOKENIZER)
def test_merges_txt(student, reference, tokenizer):
    """merges.txt has the header and then each merge in order, every line with its line break."""
    assert student.save(*tokenizer)[1] == reference.save(*tokenizer)[1]
