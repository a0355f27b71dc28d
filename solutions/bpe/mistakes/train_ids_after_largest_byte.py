"""Your new ids start just above the largest byte of this text. Other texts have other bytes, so all
256 ids up to 255 are taken.
"""

from merge import merge
from pair_counter import count_pairs


def train(text: str, vocab_size: int) -> dict[tuple[int, int], int]:
    ids = list(text.encode("utf-8"))
    merges = {}
    first_id = max(ids, default=255) + 1
    for new_id in range(first_id, first_id + vocab_size - 256):
        counts = count_pairs(ids)
        if not counts:
            break
        pair = max(counts, key=lambda pair: counts[pair])
        merges[pair] = new_id
        ids = merge(ids, pair, new_id)
    return merges
