"""Merging fails on a list of fewer than two ids. It holds no pair, so a loop over pairs never runs,
and the result is a copy of the list.
"""


def merge(ids: list[int], pair: tuple[int, int], new_id: int) -> list[int]:
    assert len(ids) >= 2
    merged = []
    i = 0
    while i < len(ids):
        if tuple(ids[i : i + 2]) == pair:
            merged.append(new_id)
            i += 2
        else:
            merged.append(ids[i])
            i += 1
    return merged
