"""Training stops while there is still a pair to merge. Check your stopping rule: even two ids are a
pair, and this tokenizer merges it.
"""

from merge import merge
from pair_counter import count_pairs


def train(text: str, vocab_size: int) -> dict[tuple[int, int], int]:
    ids = list(text.encode("utf-8"))
    merges = {}
    for new_id in range(256, vocab_size):
        counts = count_pairs(ids)
        if len(ids) <= 2:
            break
        pair = max(counts, key=lambda pair: counts[pair])
        merges[pair] = new_id
        ids = merge(ids, pair, new_id)
    return merges
