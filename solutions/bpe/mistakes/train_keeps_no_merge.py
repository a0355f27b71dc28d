"""Your table comes back empty where there are pairs to merge. Perhaps the loop never runs, or the
merges go into another dict than the one that you return.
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
        pair = max(counts, key=lambda pair: counts[pair])
        merges[pair] = new_id
        ids = merge(ids, pair, new_id)
    return {}
