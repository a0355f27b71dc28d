"""Your new ids start at the number of different bytes in the text, where they can clash with bytes.
The vocabulary always starts with all 256, used or not.
"""

from merge import merge
from pair_counter import count_pairs


def train(text: str, vocab_size: int) -> dict[tuple[int, int], int]:
    ids = list(text.encode("utf-8"))
    merges = {}
    for new_id in range(len(set(ids)), vocab_size):
        counts = count_pairs(ids)
        if not counts:
            break
        pair = max(counts, key=lambda pair: counts[pair])
        merges[pair] = new_id
        ids = merge(ids, pair, new_id)
    return merges
