"""So that a slip costs only its share, each test keeps to one rule.

Only `test_ids` looks at the numbering, only the two tests of stopping at the number of merges, and
only `test_ties` at a tie. `test_any_text` is the exception: it asks for everything at once.
"""

import pytest
from bpe_strategies import AWKWARD, NO_PAIR_TWICE, PROSE, training, unicode_texts
from hypothesis import example, given, settings
from hypothesis import strategies as st

BYTES = {byte: bytes([byte]) for byte in range(256)}


def spelled(merges, count):
    """The first `count` merges, free of their numbering: {(97, 98): 1} gives [(b"a", b"b")]."""
    spellings, pairs = dict(BYTES), []
    for usual_id, pair in enumerate(sorted(merges, key=merges.get)[:count], 256):
        left, right = (spellings.get(half, b"?") for half in pair)
        pairs.append((left, right))
        spellings[merges[pair]] = left + right
        spellings.setdefault(usual_id, left + right)  # the slip may be in the table alone
    return pairs


def assert_same_pairs(student, reference, text, vocab_size):
    """Compare the pairs alone. There is room for one more, in case training stops too soon."""
    count = vocab_size - 256
    expected = spelled(reference.train(text, vocab_size), count)
    learned = spelled(student.train(text, vocab_size + 1), count)
    assert learned == expected, "Compared: the first merges, with each id spelled out."


@pytest.mark.points(2)
@pytest.mark.parametrize(
    ("text", "pair"),
    [
        ("xyzyzyz", (121, 122)),
        ("aaaabcbc", (97, 97)),  # aa leads only if overlaps count
        ("bcbcaaaa", (97, 97)),
    ],
)
def test_most_frequent_pair(student, text, pair):
    """The first merge is the most frequent pair."""
    assert list(student.train(text, 258))[:1] == [pair], "Compared: the first merge."


@pytest.mark.points(5)
@settings(max_examples=20)
@given(training(st.text("abc", min_size=8, max_size=40), ties=False, least_count=2))
@example(("at cat that then than at an an cat cat an cat an cat than cat", 264))
def test_recounting(student, reference, case):
    """Each round recounts the pairs of the merged sequence, and takes the most frequent."""
    assert_same_pairs(student, reference, *case)


@pytest.mark.points(5)
@settings(max_examples=50)
@given(training(st.text("abc", min_size=8, max_size=24), ties=True, least_count=2))
@example(("bacbac", 257))
@example(("bcabca", 257))
@example(("abcdcdab", 257))  # ab is the first to appear, but cd is the first to appear twice
@example(("xaabxaabaa", 258))  # the tie is between pairs that the first merge made
def test_ties(student, reference, case):
    """A tie goes to the pair that comes first in the current sequence."""
    assert_same_pairs(student, reference, *case)


@pytest.mark.points(3)
@pytest.mark.parametrize(
    ("text", "vocab_size"),
    [
        ("ññ", 257),
        ("x x ", 257),
        ("\r\n\r\n", 257),
        ("xy\n\n\n", 257),
        ("\0" * 6, 258),
        ("bbbAAAABbbbB", 259),
        ("     \n\t\t\t\r\n\t\t", 259),
        ("66662525 6252561", 259),
        ("本早旦早日早日早", 260),
        ("🙂😂🙂😂😀🙂😂", 261),
    ],
)
def test_every_byte_counts(student, reference, text, vocab_size):
    """Training sees the UTF-8 bytes of the whole text, spaces and all."""
    assert_same_pairs(student, reference, text, vocab_size)


@pytest.mark.points(2)
def test_ids(student):
    """The new ids count up from 256, in the order of the table."""
    ids = list(student.train("zy" * 16, 260).values())
    assert ids[:3] == [256, 257, 258], "Compared: the first three ids."


@pytest.mark.points(2)
@pytest.mark.parametrize("vocab_size", [256, 257, 258, 261])
def test_vocabulary_is_full(student, vocab_size):
    """Training stops when the vocabulary is full."""
    merges = student.train("xy" * 32, vocab_size)
    assert len(merges) == vocab_size - 256, "Compared: the number of merges."


@pytest.mark.points(3)
@pytest.mark.parametrize(
    ("text", "vocab_size"),
    [
        ("", 256),
        ("", 257),
        ("x", 257),
        ("xy", 257),
        ("xy", 258),
        ("xyxyxy", 2_000),
        ("z" * 384, 300),
    ],
)
def test_pairs_run_out(student, reference, text, vocab_size):
    """Training stops early when no pair is left, and no sooner."""
    expected = reference.train(text, vocab_size)
    assert len(student.train(text, vocab_size)) == len(expected), "Compared: the number of merges."


@pytest.mark.points(1)
def test_new_table(student):
    """Each call returns a new dict, which later calls leave alone."""
    first = student.train.watch("xy" * 8, 258)
    merges = first.value
    assert isinstance(merges, dict), "train must return a dict"
    assert student.train("z" * 16, 258) != merges, "another text must give other merges"
    assert first.value == merges, "a later call changed the dict that this call returned"


@pytest.mark.points(3)
@settings(max_examples=15)
@given(training(unicode_texts(), ties=True, least_count=1))
@example(("aba", 257))
@example(("aabcaa", 258))  # a tie between a pair that a merge made and an older one
@example((PROSE, 276))
@example((AWKWARD, 276))
@example((NO_PAIR_TWICE, 401))
def test_any_text(student, reference, case):
    """The merges are right for any text, in any script, and for a large vocabulary."""
    merges, expected = student.train(*case), reference.train(*case)
    assert merges == expected
    assert list(merges) == list(expected), "the merges must be listed in the order learned"
