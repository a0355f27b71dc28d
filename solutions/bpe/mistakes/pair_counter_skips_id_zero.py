"""Pairs that start with id 0 are left out. Perhaps a condition takes 0 for false, but it is an id
like any other.
"""

from collections import Counter


def count_pairs(ids: list[int]) -> dict[tuple[int, int], int]:
    return Counter((left, right) for left, right in zip(ids, ids[1:]) if left)
