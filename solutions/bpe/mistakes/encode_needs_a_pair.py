"""Encoding crashes when there is no pair. A text may be empty, be a single byte or shrink to a
single token, and then you are already done.
"""

from merge import merge
from pair_counter import count_pairs


def encode(text: str, merges: dict[tuple[int, int], int]) -> list[int]:
    ids = list(text.encode("utf-8"))
    while True:
        pair = min(count_pairs(ids), key=lambda pair: merges.get(pair, float("inf")))
        if pair not in merges:
            break
        ids = merge(ids, pair, merges[pair])
    return ids
