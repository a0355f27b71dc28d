"""Training crashes on an empty text. It has no pairs, so the answer is an empty table. Check what
your code needs of the text before it looks for a pair.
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
    print("Compression:", len(text.encode("utf-8")) / len(ids))
    return merges
