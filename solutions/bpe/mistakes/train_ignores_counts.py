"""The pair that you merge is not the most frequent, but the one with the largest ids. Perhaps you
compare the keys of the dict, so that the counts play no part.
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
        pair = max(counts)
        merges[pair] = new_id
        ids = merge(ids, pair, new_id)
    return merges
