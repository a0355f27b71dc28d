"""You return a list of pairs with their ids. The table is a dict, so that encoding can look an id
up by its pair.
"""

from merge import merge
from pair_counter import count_pairs


def train(text: str, vocab_size: int) -> list[tuple[tuple[int, int], int]]:
    ids = list(text.encode("utf-8"))
    merges = {}
    for new_id in range(256, vocab_size):
        counts = count_pairs(ids)
        if not counts:
            break
        pair = max(counts, key=lambda pair: counts[pair])
        merges[pair] = new_id
        ids = merge(ids, pair, new_id)
    return list(merges.items())
