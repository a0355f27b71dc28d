"""You learn the same pair again and again. Perhaps the words never change: `merge` returns new
words, and the next round has to count those.
"""

from initialise import initialise
from merge import merge
from pair_counter import count_pairs


def learn(frequencies: dict[str, int], num_merges: int) -> list[tuple[str, str]]:
    words = initialise(frequencies)
    merges = []
    for _ in range(num_merges):
        counts = count_pairs(words)
        if not counts:
            break
        best = max(counts, key=lambda pair: counts[pair])
        merges.append(best)
        merge(words, best)
    return merges
