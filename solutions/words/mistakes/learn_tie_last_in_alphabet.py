"""Of equally frequent pairs you take the last in the alphabet. Perhaps a count and a pair are
compared together. The pair seen first should win.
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
        best = max(counts, key=lambda pair: (counts[pair], pair))
        merges.append(best)
        words = merge(words, best)
    return merges
