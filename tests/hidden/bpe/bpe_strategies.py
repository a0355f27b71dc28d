"""Inputs for the hidden tests. Random text alone rarely tells a wrong tokenizer from a right one.

Every merge table here has the shape that `train` gives: its ids count up from 256, and each pair is
made of bytes or earlier ids. No input is longer than 400 ids, so that recursive answers work.

Here a sequence of ids is held as a string, one character an id, which lets `str.replace` merge.
"""

from collections import Counter
from itertools import product

from hypothesis import assume
from hypothesis import strategies as st

PROSE = (
    "The tide went out at ten, and the three of them walked the length of the bay.\n"
    'Nothing there was theirs: not the nets, not the 1,200 crates. "Then whose?" she said.\n\n'
    "\tThe other thought it over, and over again, and then said that he'd rather not say...  "
)

# What tidying, splitting or another encoding would damage.
AWKWARD = (
    "\ufeff Ünï e\u0301 ﬁ İß\r\n\0\t\x7f\x80ÿĀ\xa0 日本語 שלום \u2028\ufffd\uffff"
    "👩\u200d💻 𝔘\U0010ffff \\n <|endoftext|> </w> \n"
)

# Each merge shortens this text by only one id, so it gives many merges for little work. A longer
# one would leave too little time for a right trainer that recounts for every candidate pair.
NO_PAIR_TWICE = bytes([*range(48, 123), *reversed(range(48, 123))]).decode()

# 1,144 merges: a letter from a to v, and then any letter.
LETTERS = b"abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ"
LETTER_PAIRS = {pair: new_id for new_id, pair in enumerate(product(LETTERS[:22], LETTERS), 256)}


# Every character that UTF-8 can encode, grouped so that one to four bytes are all common.
# `st.text()` would spend a second on its table of Unicode categories.
CODE_POINTS = [(0, 0x7F), (0x80, 0x7FF), (0x800, 0xD7FF), (0xE000, 0xFFFF), (0x10000, 0x10FFFF)]
CHARACTERS = st.one_of([st.integers(low, high) for low, high in CODE_POINTS]).map(chr)


@st.composite
def unicode_texts(draw):
    """Texts of any characters, some of which come back."""
    alphabet = draw(st.lists(CHARACTERS, min_size=1, max_size=5))
    return "".join(picks(alphabet, draw(st.binary(min_size=1, max_size=8))))


@st.composite
def id_lists(draw):
    """Lists that use only three ids, small or large, so that pairs repeat."""
    ids = draw(st.tuples(st.integers(0, 255), st.integers(0, 2_000), st.integers(0, 1_000_000)))
    return picks(ids, draw(st.binary(min_size=2, max_size=40)))


def picks(options, choices):
    """One option for each byte of `choices`. Drawing bytes is far quicker than drawing lists."""
    return [options[choice % len(options)] for choice in choices]


def table_over(data, places):
    """A table that applies to these bytes: each merge joins the two ids at one of `places`."""
    sequence, merges = data.decode("latin-1"), {}
    for new_id, place in enumerate(places, 256):
        if len(sequence) < 2:
            break
        place %= len(sequence) - 1
        left, right = sequence[place : place + 2]
        merges[ord(left), ord(right)] = new_id
        sequence = sequence.replace(left + right, chr(new_id))
    return merges


@st.composite
def unicode_with_table(draw):
    """Any text, and a table that was made for one part of it and has never seen the other."""
    seen, unseen = draw(unicode_texts()), draw(unicode_texts())
    return unseen + seen, table_over(seen.encode(), draw(st.binary(min_size=2, max_size=8)))


@st.composite
def ids_with_table(draw):
    """Any bytes and merged tokens in any order, which is seldom valid UTF-8, and their table."""
    data = draw(st.binary(min_size=2, max_size=12))
    merges = table_over(data, draw(st.binary(min_size=1, max_size=6)))
    return picks([*merges.values(), *data], draw(st.binary(min_size=1, max_size=8))), merges


@st.composite
def rival_merges(draw):
    """A table whose merges compete for the same letters, and a text strung from its tokens."""
    spellings, merges = {97: "a", 98: "b"}, {}
    for choice in draw(st.binary(min_size=3, max_size=7)):
        unused = [pair for pair in product(spellings, repeat=2) if pair not in merges]
        left, right = unused[choice % len(unused)]
        merges[left, right] = new_id = 256 + len(merges)
        spellings[new_id] = spellings[left] + spellings[right]
    tokens = [spelling for spelling in spellings.values() if len(spelling) <= 6]
    text = "".join(picks(tokens, draw(st.binary(min_size=3, max_size=6))))
    # No merge takes the full stop, so a text that shrinks to one token is another test's business.
    return text + ".", merges


@st.composite
def training(draw, texts, *, ties, least_count):
    """A text, and a vocabulary size that it fills before a rarer pair or an unwanted tie."""
    text = draw(texts)
    sequence, vocab_size = text.encode().decode("latin-1"), 256
    while len(sequence) > 1 and vocab_size < 264:
        (pair, highest), *others = Counter(zip(sequence, sequence[1:])).most_common(2)
        tied = any(count == highest for _, count in others)
        if highest < least_count or (tied and not ties):
            break
        sequence = sequence.replace("".join(pair), chr(vocab_size))
        vocab_size += 1
    assume(vocab_size > 256)
    return text, vocab_size
