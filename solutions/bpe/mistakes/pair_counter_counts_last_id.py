"""You count the last id as a pair by itself. You may be slicing: a slice that runs past the end of
a list is no error: it just comes out short.
"""

from collections import Counter


def count_pairs(ids: list[int]) -> dict[tuple[int, ...], int]:
    return Counter(tuple(ids[i : i + 2]) for i in range(len(ids)))
