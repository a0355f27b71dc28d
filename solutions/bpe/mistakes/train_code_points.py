"""Your pairs are made of characters rather than bytes. Beyond ASCII they differ: "é" is one
character but two bytes in UTF-8, and only bytes are sure to stay below 256, clear of the new ids.
"""

from merge import merge
from pair_counter import count_pairs


def train(text: str, vocab_size: int) -> dict[tuple[int, int], int]:
    ids = [ord(character) for character in text]
    merges = {}
    for new_id in range(256, vocab_size):
        counts = count_pairs(ids)
        if not counts:
            break
        pair = max(counts, key=lambda pair: counts[pair])
        merges[pair] = new_id
        ids = merge(ids, pair, new_id)
    return merges
