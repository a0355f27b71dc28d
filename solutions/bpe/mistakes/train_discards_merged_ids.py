"""You choose the same pair in every round. Perhaps the sequence that you count never changes: merge
leaves its input alone and returns a new list, and the next round has to work on that.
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
        merge(ids, pair, new_id)
    return merges
