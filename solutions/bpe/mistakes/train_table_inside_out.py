"""The table is inside out: it leads from id to pair. Encoding will have a pair in hand and need its
id, so the pairs are the keys.
"""

from merge import merge
from pair_counter import count_pairs


def train(text: str, vocab_size: int) -> dict[int, tuple[int, int]]:
    ids = list(text.encode("utf-8"))
    merges = {}
    for new_id in range(256, vocab_size):
        counts = count_pairs(ids)
        if not counts:
            break
        pair = max(counts, key=lambda pair: counts[pair])
        merges[new_id] = pair
        ids = merge(ids, pair, new_id)
    return merges
