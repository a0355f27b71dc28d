"""The second half of a merged pair stays in your result. Perhaps you make one id for each
neighbouring pair, which also loses the last id. A merge uses up both of its ids.
"""


def merge(ids: list[int], pair: tuple[int, int], new_id: int) -> list[int]:
    return [new_id if (left, right) == pair else left for left, right in zip(ids, ids[1:])]
