"""Your encode returns None when fewer than two ids are left. Is there a return after the loop, as
well as the one inside it?
"""

from merge import merge
from pair_counter import count_pairs


def encode(text: str, merges: dict[tuple[int, int], int]) -> list[int] | None:
    ids = list(text.encode("utf-8"))
    while len(ids) > 1:
        pair = min(count_pairs(ids), key=lambda pair: merges.get(pair, float("inf")))
        if pair not in merges:
            return ids
        ids = merge(ids, pair, merges[pair])
    return None
