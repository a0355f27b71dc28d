"""Inputs for the hidden tests. Random text seldom meets a rule's edge, so these aim at them."""

import random
from itertools import product
from string import ascii_lowercase

from hypothesis import strategies as st

END = "<|endoftext|>"
PROSE = (
    "The ferry's late again, so we'll wait. We've waited before: 40 minutes on the 3rd, "
    "45 on the 4th.\n\nThe  ferryman doesn't hurry, and the river doesn't either."
)
AWKWARD = "Ça va? Füße, пять, 五つ, ٤٢½ 🙂👍🏽 e\u0301\u00ad\r\n\tx_1 = [#1, ##2]\x00\x7f  "

# One piece of 180 bytes in which few pairs repeat, so it gives many merges for little work.
LONG_PIECE = "".join(map(chr, range(0x4E00, 0x4E00 + 60 * 199, 199)))

# A vocabulary and its 676 merges: one for every two letters.
LETTER_PAIRS = list(product(ascii_lowercase, repeat=2))
LETTER_TOKENS = [*ascii_lowercase, *map("".join, LETTER_PAIRS)]
LARGE_TOKENIZER = {token: i for i, token in enumerate(LETTER_TOKENS)}, LETTER_PAIRS


def joined(fragments, max_size=8):
    """Texts made of these fragments."""
    return st.lists(st.sampled_from(fragments), min_size=1, max_size=max_size).map("".join)


def unicode_texts():
    """Texts of any characters. (`st.text()` would first spend a second on a table of them.)"""
    ranges = [(0, 0x7F), (0x80, 0x7FF), (0x800, 0xD7FF), (0xE000, 0x10FFFF)]
    characters = st.one_of([st.integers(*ends).map(chr) for ends in ranges])
    return st.lists(characters | st.sampled_from(AWKWARD), min_size=1, max_size=12).map("".join)


def corpora():
    """A few short texts over few characters: pieces repeat, and most rounds are ties."""
    return st.lists(joined(["a", "b", "c", "ab", " ", ".", "é"], 6), min_size=1, max_size=3)


@st.composite
def merge_tables(draw, alphabet):
    """Merges in a possible learned order, each of which makes a token that is new."""
    tokens, merges = list(alphabet), []
    for _ in range(draw(st.integers(2, 6))):
        pairs = [pair for pair in product(tokens, tokens) if "".join(pair) not in tokens]
        merges.append(draw(st.sampled_from([it for it in pairs if len("".join(it)) <= 6])))
        tokens.append("".join(merges[-1]))
    return tokens, merges


@st.composite
def tokenizers(draw, alphabet, shuffled=False):
    """A vocabulary and its merges. Shuffled, its ids have gaps and follow no order."""
    tokens, merges = draw(merge_tables(alphabet))
    ids = range(len(tokens))
    if shuffled:
        ids = draw(st.permutations(range(0, 3 * len(tokens), 3)))
    return dict(zip(tokens, ids)), merges


@st.composite
def encodings(draw, alphabet, shuffled=False):
    """Arguments for `encode`. A text made of the table's own tokens sets its merges competing."""
    vocab, merges = draw(tokenizers(alphabet, shuffled))
    return draw(joined(list(vocab)[::-1], 5)).replace("Ġ", " "), vocab, merges, []


def cut_down(vocab, symbols, special_tokens):
    """The entries of `vocab` that a text can need, so that a failure stays readable."""
    return {it: i for it, i in vocab.items() if set(it) <= set(symbols) or it in special_tokens}


def piece_counts(alphabet):
    pieces = st.text(alphabet, min_size=1, max_size=9)
    return st.dictionaries(pieces, st.integers(1, 4), min_size=1, max_size=6)


def long_tailed_corpus(seed):
    """Arguments for `train_fast`: a few common words, among many numbers that occur once.

    Every merge falls among the words, so that the numbers cost a trainer that updates its counts
    one visit, and a trainer that recounts one visit for every merge. Digits make few distinct
    pairs, so that searching all pairs for the best stays cheap, and a heap is not needed.
    """
    chance = random.Random(seed)

    def spell(symbols, length):
        return "Ġ" + "".join(chance.choices(symbols, k=length))

    # The rare words decide ties, so a trainer cannot gain time by ignoring rare pieces.
    counts = [300_000 // rank for rank in range(1, 141)] + [1] * 20
    words = [(spell("aeinorst", chance.randint(4, 12)), count) for count in counts]
    numbers = [(spell("0123456789", 40), 1) for _ in range(4_000)]
    return dict(chance.sample(words + numbers, len(words + numbers))), 560
