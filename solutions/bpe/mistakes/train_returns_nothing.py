"""Your train returns None. Perhaps a return statement is missing, or the result is printed or
stored instead.
"""

from merge import merge
from pair_counter import count_pairs


def train(text: str, vocab_size: int) -> None:
    ids = list(text.encode("utf-8"))
    merges = {}
    for new_id in range(256, vocab_size):
        counts = count_pairs(ids)
        if not counts:
            break
        pair = max(counts, key=lambda pair: counts[pair])
        merges[pair] = new_id
        ids = merge(ids, pair, new_id)
