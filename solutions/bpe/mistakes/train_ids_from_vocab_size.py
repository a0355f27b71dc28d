"""Your new ids start at vocab_size. That number says where they end; they start straight after the
bytes.
"""

from merge import merge
from pair_counter import count_pairs


def train(text: str, vocab_size: int) -> dict[tuple[int, int], int]:
    ids = list(text.encode("utf-8"))
    merges = {}
    for new_id in range(vocab_size, 2 * vocab_size - 256):
        counts = count_pairs(ids)
        if not counts:
            break
        pair = max(counts, key=lambda pair: counts[pair])
        merges[pair] = new_id
        ids = merge(ids, pair, new_id)
    return merges
