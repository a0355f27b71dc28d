"""Looking up a pair fails with a KeyError. You may be adding to a count that does not exist yet. A
plain dict has no entry for a pair until you make one, so the first sighting needs a starting value.
"""


def count_pairs(ids: list[int]) -> dict[tuple[int, int], int]:
    counts: dict[tuple[int, int], int] = {}
    for pair in zip(ids, ids[1:]):
        counts[pair] += 1
    return counts
