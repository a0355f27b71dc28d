import json

import pytest
from gpt2_strategies import END, LARGE_TOKENIZER, tokenizers
from hypothesis import example, given, settings


@pytest.mark.points(1)
@settings(max_examples=10)
@given(tokenizers('aĠ"\\', shuffled=True))
@example(({END: 0, "<a 🙂>": 1}, []))
@example(LARGE_TOKENIZER)
def test_round_trip(student, reference, tokenizer):
    """Loading what was saved gives the same vocabulary, and the same merges in order."""
    vocab, merges = student.load(*reference.save(*tokenizer))
    assert (vocab, list(merges)) == tokenizer


@pytest.mark.points(1)
@settings(max_examples=6)
@given(tokenizers("#a"))
@example(({"#": 0, "##": 1, "####": 2}, [("#", "#"), ("##", "##")]))
def test_hash_is_a_symbol(student, reference, tokenizer):
    """A merge may start with #."""
    _, expected = tokenizer
    _, merges = student.load(*reference.save(*tokenizer))
    assert list(merges)[-len(expected) :] == expected, "Compared: the last merges."


@pytest.mark.points(1)
@pytest.mark.parametrize(
    "merges_txt", ["#version: 0.2\nĠ a\nĠa a", "#version: 0.2 - by another trainer\nĠ a\nĠa a\n"]
)
def test_other_writers(student, merges_txt):
    """The JSON may have any layout, the header may say more, and the last line may be unended."""
    expected = {"Ġaa": 3, "Ġa": 2, "a": 0, "Ġ": 1}
    vocab, merges = student.load(json.dumps(expected, ensure_ascii=False, indent=1), merges_txt)
    assert (vocab, list(merges)) == (expected, [("Ġ", "a"), ("Ġa", "a")])


@pytest.mark.points(1)
def test_new_results(student):
    """The vocabulary is read into a new dict, and later calls leave the results alone."""
    first = student.load.watch('{"a": 0, "aa": 1}', "#version: 0.2\na a")
    vocab, merges = first.value
    assert vocab == {"a": 0, "aa": 1}, "Compared: the vocabulary."
    student.load('{"b": 0, "bb": 1}', "#version: 0.2\nb b")
    assert tuple(first.value) == (vocab, merges), "a later call changed what this call returned"
