"""Inputs for the hidden tests. Random words alone rarely tell a wrong tokenizer from a right one.

No word is empty or holds white space or the marker. Every list of merges has the shape that `learn`
gives: each half is a character, the marker or the result of an earlier merge, and no two merges
spell the same.
"""

from collections import Counter
from itertools import product

from hypothesis import strategies as st

END = "</w>"

TEXT = """The tide went out at ten, and the three of them walked the length of the bay.
Nothing there was theirs: not the nets, not the 1,200 crates. "Then whose?" she said.
The other thought it over, and over again, and then said that he'd rather not say..."""
PROSE = dict(Counter(TEXT.split()))

# What tidying, bytes, another marker or a careless regular expression would damage.
AWKWARD = {
    "Straße": 3,
    "STRASSE": 2,
    "strasse": 1,
    "ne\u0301e": 4,
    "née": 2,
    "日本語": 5,
    "👩\u200d💻": 2,
    "a.b*(c)+$": 3,
    "\\1\\n\\": 6,
    "<w/>_w>": 2,
    "x@@|y,'z'": 1_000_000_007,
}

# Each merge shortens this word by only one symbol, so it gives many merges for little work.
NO_PAIR_TWICE = "".join(map(chr, range(0x4E00, 0x4E00 + 132)))


def corpora(words, most=5):
    """Tables of these words and their frequencies, which are small so that counts collide."""
    return st.dictionaries(words, st.integers(1, 4), min_size=1, max_size=most)


def spelled_with(letters):
    """Words of so few letters that pairs repeat, within a word and between words."""
    return st.text(letters, min_size=1, max_size=7)


# Ranges with no white space, from ASCII to emoji. `st.text()` would take a second to set itself up.
SCRIPTS = [(0x21, 0x7E), (0xA1, 0x6FF), (0x3041, 0x9FFF), (0x1F300, 0x1FAFF)]
any_character = st.one_of([st.integers(low, high) for low, high in SCRIPTS]).map(chr)
any_word = st.lists(any_character, min_size=1, max_size=5).map("".join)


def joined(symbols, pair):
    """`symbols` after one merge."""
    spelling = "".join(f" {symbol} " for symbol in symbols)
    return tuple(spelling.replace(f" {pair[0]}  {pair[1]} ", f" {''.join(pair)} ").split())


def pairs_in(words):
    """Every pair, once for each place where it stands."""
    return [pair for symbols in words for pair in zip(symbols, symbols[1:])]


def partly_merged(frequencies, places=b""):
    """The words after the pair at each of `places` is merged, and the list of those merges."""
    words, merges = {(*word, END): frequency for word, frequency in frequencies.items()}, []
    for place in places:
        if pairs := pairs_in(words):
            merges.append(pairs[place % len(pairs)])
            words = {joined(symbols, merges[-1]): count for symbols, count in words.items()}
    return words, merges


@st.composite
def words_with_pair(draw, words):
    """Words part of the way through learning, and a pair that occurs in them."""
    frequencies, places = draw(corpora(words)), draw(st.binary(min_size=1, max_size=4))
    merges = partly_merged(frequencies, places)[1]
    return partly_merged(frequencies, places[: len(merges) - 1])[0], merges[-1]


@st.composite
def unseen_word_with_merges(draw):
    """Any word, and merges that were made for its ending and have never seen its beginning."""
    unseen, seen = draw(any_word), draw(any_word)
    return unseen + seen, partly_merged({seen: 1}, draw(st.binary(min_size=2, max_size=6)))[1]


@st.composite
def rival_merges(draw):
    """Merges that compete for the same letters, and a word strung from the symbols they make."""
    symbols, merges = ["a", "b"], []
    for choice in draw(st.binary(min_size=3, max_size=7)):
        unused = [pair for pair in product(symbols, repeat=2) if "".join(pair) not in symbols]
        merges.append(unused[choice % len(unused)])
        symbols.append("".join(merges[-1]))
    short = [symbol for symbol in symbols if len(symbol) <= 6]
    choices = draw(st.binary(min_size=3, max_size=6))
    return "".join(short[choice % len(short)] for choice in choices), merges


def ties(frequencies, rounds):
    """For each round of learning, until the pairs run out: is the highest count shared?"""
    text = [(*word, END) for word in Counter(frequencies).elements()]
    tied = []
    while len(tied) < rounds and (counts := Counter(pairs_in(text))):
        (pair, highest), *others = counts.most_common(2)
        text = [joined(symbols, pair) for symbols in text]
        tied.append(any(count == highest for _, count in others))
    return tied


def learning(tables):
    """A table of frequencies, and a number of merges after which a pair is still left."""
    return tables.map(lambda table: (table, len(ties(table, rounds=7)) - 1))


def tie_free_learning(tables):
    """A table of frequencies, and the number of merges before its first tie or last pair."""
    cases = tables.map(lambda table: (table, [*ties(table, rounds=7)[:-1], True].index(True)))
    return cases.filter(lambda case: case[1] > 0)
