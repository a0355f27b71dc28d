"""Training crashes when the pairs run out on the way. Every merge shortens the sequence, so the
check belongs in every round.
"""

from merge import merge
from pair_counter import count_pairs


def train(text: str, vocab_size: int) -> dict[tuple[int, int], int]:
    ids = list(text.encode("utf-8"))
    if len(ids) < 2:
        return {}
    merges = {}
    for new_id in range(256, vocab_size):
        counts = count_pairs(ids)
        pair = max(counts, key=lambda pair: counts[pair])
        merges[pair] = new_id
        ids = merge(ids, pair, new_id)
    return merges
