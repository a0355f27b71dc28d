"""You return a list. The answer is a dict from each pair to how often it occurs."""


def count_pairs(ids: list[int]) -> list[tuple[int, int]]:
    counts: dict[tuple[int, int], int] = {}
    for pair in zip(ids, ids[1:]):
        counts[pair] = counts.get(pair, 0) + 1
    return list(counts)
