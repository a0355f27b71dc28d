"""Two ids that the table could merge are left as they are. Check when your loop stops: two ids are
still a pair.
"""

from merge import merge
from pair_counter import count_pairs


def encode(text: str, merges: dict[tuple[int, int], int]) -> list[int]:
    ids = list(text.encode("utf-8"))
    while len(ids) > 2:
        pair = min(count_pairs(ids), key=lambda pair: merges.get(pair, float("inf")))
        if pair not in merges:
            break
        ids = merge(ids, pair, merges[pair])
    return ids
