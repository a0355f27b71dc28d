"""An index is out of range. You may be looking for a neighbour to the right of a word's last
symbol. It has none: a word has one pair fewer than it has symbols.
"""


def count_pairs(words: dict[tuple[str, ...], int]) -> dict[tuple[str, str], int]:
    counts: dict[tuple[str, str], int] = {}
    for symbols, frequency in words.items():
        for i in range(len(symbols)):
            pair = (symbols[i], symbols[i + 1])
            counts[pair] = counts.get(pair, 0) + frequency
    return counts
