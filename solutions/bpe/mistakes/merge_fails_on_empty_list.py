"""Merging fails on an empty list. It has no first or last id, and its result is an empty
list too.
"""


def merge(ids: list[int], pair: tuple[int, int], new_id: int) -> list[int]:
    assert ids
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
