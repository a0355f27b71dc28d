"""Your count_pairs returns None. Perhaps a return statement is missing, or the result is printed or
stored instead.
"""


def count_pairs(ids: list[int]) -> None:
    counts: dict[tuple[int, int], int] = {}
    for pair in zip(ids, ids[1:]):
        counts[pair] = counts.get(pair, 0) + 1
