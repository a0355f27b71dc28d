"""Your code crashes when the whole word has become one symbol, and so has no pair. A word of one
symbol is finished.
"""

from initialise import initialise
from merge import merge


def segment(word: str, merges: list[tuple[str, str]]) -> list[str]:
    ranks = {pair: rank for rank, pair in enumerate(merges)}
    (symbols,) = initialise({word: 1})
    while True:
        pair = min(zip(symbols, symbols[1:]), key=lambda pair: ranks.get(pair, len(ranks)))
        if pair not in ranks:
            return list(symbols)
        (symbols,) = merge({symbols: 1}, pair)
