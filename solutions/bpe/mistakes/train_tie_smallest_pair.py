"""When pairs are equally frequent, you take the one with the smallest ids. Perhaps the pairs
themselves get sorted or compared, or the counts do not come in the order of the text. The tie
should go to the pair that comes first in the current sequence.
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
        pair = min(counts, key=lambda pair: (-counts[pair], pair))
        merges[pair] = new_id
        ids = merge(ids, pair, new_id)
    return merges
