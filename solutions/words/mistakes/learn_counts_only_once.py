"""Your merges follow the first count, as if you counted only once. Each merge destroys some pairs
and creates others, so count again in every round.
"""

from initialise import initialise
from pair_counter import count_pairs


def learn(frequencies: dict[str, int], num_merges: int) -> list[tuple[str, str]]:
    counts = count_pairs(initialise(frequencies))
    return sorted(counts, key=lambda pair: -counts[pair])[:num_merges]
