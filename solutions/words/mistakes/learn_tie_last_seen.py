"""Of equally frequent pairs you take the one seen last, as the end of a sorted list or a comparison
with >= would. The one seen first should win.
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
        best = sorted(counts, key=lambda pair: counts[pair])[-1]
        merges.append(best)
        words = merge(words, best)
    return merges
