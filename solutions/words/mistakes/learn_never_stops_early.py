"""Learning crashes when no pair is left. Once every word is a single symbol, learning is over,
however many merges were asked for.
"""

from initialise import initialise
from merge import merge
from pair_counter import count_pairs


def learn(frequencies: dict[str, int], num_merges: int) -> list[tuple[str, str]]:
    words = initialise(frequencies)
    merges = []
    for _ in range(num_merges):
        counts = count_pairs(words)
        best = max(counts, key=lambda pair: counts[pair])
        merges.append(best)
        words = merge(words, best)
    return merges
