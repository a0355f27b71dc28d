"""Two tests look only at the first merges, so that a wrong size does not cost every test."""

import pytest
from gpt2_strategies import AWKWARD, END, LONG_PIECE, PROSE, corpora, unicode_texts
from hypothesis import example, given, settings
from hypothesis import strategies as st


@pytest.mark.points(3)
@settings(max_examples=8)
@given(unicode_texts().map("unrecognized {}".format))
def test_unseen_bytes(student, reference, text):
    """The vocabulary can spell any text, even with bytes that training never saw."""
    vocab, merges = student.train(["under a recording"], 258, [])
    assert merges, "nothing was merged"
    known = "".join(symbol for symbol in reference.to_symbols(text.encode()) if symbol in vocab)
    survives = reference.to_bytes(known).decode(errors="replace")
    assert survives == text, (
        "Compared: what is left of a text when symbols without an id are dropped."
    )


@pytest.mark.points(2)
@pytest.mark.parametrize(
    "case",
    [
        ([], 256, []),
        (["xy"], 257, [END]),
        (["xy", "xyz"], 259, [END, "<a pad>"]),
        (["xy", "xyz"], 258, ["xy"]),  # the first merge makes a token that is there already
        (["xy"], 257, ["?"]),
    ],
)
def test_vocabulary(student, reference, case):
    """Ids go to the special tokens, the sorted alphabet and the merged tokens, each only once."""
    assert student.train(*case)[0] == reference.train(*case)[0]


@pytest.mark.points(3)
@pytest.mark.parametrize(
    "texts",
    [
        ["yz", "yz", "yz", "ab", "abc"],
        ["zzzz", "ab", "ab"],  # zz leads only if overlaps count
        ["x,x,x,x,yz"],
        ["x", "y", "x", "y", "zz"],
        ["é", "é", "ñ"],
        [" the the then", " t"],
    ],
)
def test_most_frequent_pair(student, reference, texts):
    """The first merge is the most frequent pair within pieces."""
    assert list(student.train(texts, 257, [])[1][:1]) == reference.train(texts, 257, [])[1]


@pytest.mark.points(1)
@pytest.mark.parametrize(("texts", "vocab_size"), [(["xy", "xy", "xyz"], 2_000), (["", "x"], 257)])
def test_pairs_run_out(student, reference, texts, vocab_size):
    """Training goes on while any pair is left, and then stops."""
    merges = student.train(texts, vocab_size, [])[1]
    assert list(merges) == reference.train(texts, vocab_size, [])[1]


@pytest.mark.points(4)
@settings(max_examples=25)
@given(corpora(), st.integers(257, 264))
@example(["xz", "xy"], 257)
@example([" x", "yz"], 257)  # Ġ has a higher id than any letter, though its byte is lower
@example(["aab", "zz"], 258)
@example(["zzq", "zz", "zz", "aaq", "aa"], 259)  # zz is older than aa
def test_ties(student, reference, texts, vocab_size):
    """A tie goes to the pair with the smallest ids."""
    expected = reference.train(texts, vocab_size, [])[1]
    assert list(student.train(texts, vocab_size, [])[1][: len(expected)]) == expected


@pytest.mark.points(1)
def test_new_results(student):
    """Each call returns a new vocabulary and new merges, which later calls leave alone."""
    first = student.train.watch(["xyz"], 258, [])
    vocab, merges = first.value
    assert merges, "nothing was merged"
    student.train(["abc"], 258, [])
    assert tuple(first.value) == (vocab, merges), "a later call changed what this call returned"


@pytest.mark.points(2)
@settings(max_examples=8)
@given(st.lists(unicode_texts(), max_size=2), st.integers(257, 264))
@example([PROSE], 275)
@example([AWKWARD, END], 265)
@example([LONG_PIECE], 401)
def test_any_text(student, reference, texts, vocab_size):
    """The vocabulary and the merges are Hugging Face's, for any text and any size."""
    vocab, merges = student.train(texts, vocab_size, [END])
    expected_vocab, expected_merges = reference.train(texts, vocab_size, [END])
    assert list(merges) == expected_merges
    assert vocab == expected_vocab
