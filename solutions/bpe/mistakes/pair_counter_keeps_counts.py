"""Counts from earlier calls show up in later ones. Perhaps your dict is made outside the function,
or as a default argument, and so is shared by every call.
"""

from collections import Counter

counts: Counter[tuple[int, int]] = Counter()


def count_pairs(ids: list[int]) -> dict[tuple[int, int], int]:
    counts.update(zip(ids, ids[1:]))
    return counts
