"""The last id is in your result even when a merge has just used it up. It should be copied only if
it is still left over, and an empty list has no last id at all.
"""


def merge(ids: list[int], pair: tuple[int, int], new_id: int) -> list[int]:
    merged = []
    i = 0
    while i < len(ids) - 1:
        if (ids[i], ids[i + 1]) == pair:
            merged.append(new_id)
            i += 2
        else:
            merged.append(ids[i])
            i += 1
    return [*merged, ids[-1]]
