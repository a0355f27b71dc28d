"""Only the first pair is counted. Perhaps a return stands inside a loop, and ends the function on
the first turn.
"""


def count_pairs(ids: list[int]) -> dict[tuple[int, int], int] | None:
    for pair in zip(ids, ids[1:]):
        return {pair: 1}
    return None
