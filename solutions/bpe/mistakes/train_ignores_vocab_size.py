"""You learn more merges than vocab_size has room for. Check what ends your loop: training ends when
the vocabulary is full, or no pair at all is left.
"""

from merge import merge
from pair_counter import count_pairs


def train(text: str, vocab_size: int) -> dict[tuple[int, int], int]:
    ids = list(text.encode("utf-8"))
    merges = {}
    for new_id in range(256, 256 + len(ids)):
        counts = count_pairs(ids)
        if max(counts.values(), default=0) < 2:
            break
        pair = max(counts, key=lambda pair: counts[pair])
        merges[pair] = new_id
        ids = merge(ids, pair, new_id)
    return merges
