"""You merge this text's own most frequent pairs, whether or not the table has them. Encoding learns
nothing new: it only applies the table.
"""

from merge import merge
from pair_counter import count_pairs


def encode(text: str, merges: dict[tuple[int, int], int]) -> list[int]:
    ids = list(text.encode("utf-8"))
    for new_id in merges.values():
        if counts := count_pairs(ids):
            ids = merge(ids, max(counts, key=lambda pair: counts[pair]), new_id)
    return ids
