"""Every count is one too high. The first sighting of a pair may be counted twice: once when you
make its entry, and again when you add to it.
"""


def count_pairs(ids: list[int]) -> dict[tuple[int, int], int]:
    counts: dict[tuple[int, int], int] = {}
    for pair in zip(ids, ids[1:]):
        counts[pair] = counts.get(pair, 1) + 1
    return counts
