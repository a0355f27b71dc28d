"""Counting fails on an empty list. It has no first id and no pairs, so the answer is an
empty dict.
"""


def count_pairs(ids: list[int]) -> dict[tuple[int, int], int]:
    assert ids
    counts: dict[tuple[int, int], int] = {}
    for pair in zip(ids, ids[1:]):
        counts[pair] = counts.get(pair, 0) + 1
    return counts
