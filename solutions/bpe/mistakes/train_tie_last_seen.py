"""When pairs are equally frequent, you take the one that appears last. Perhaps you take the end of
a sorted list, or let an equal count replace the best so far. The tie should go to the pair that
comes first in the current sequence.
"""

from merge import merge
from pair_counter import count_pairs


def train(text: str, vocab_size: int) -> dict[tuple[int, int], int]:
    ids = list(text.encode("utf-8"))
    merges = {}
    for new_id in range(256, vocab_size):
        counts = count_pairs(ids)
        if not counts:
            break
        pair = sorted(counts, key=lambda pair: counts[pair])[-1]
        merges[pair] = new_id
        ids = merge(ids, pair, new_id)
    return merges
