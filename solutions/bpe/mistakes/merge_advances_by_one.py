"""After a merge, the second half of the pair is used again. A merge uses up two ids, so step over
both. If you use a for loop, note that changing its variable does not skip a turn.
"""


def merge(ids: list[int], pair: tuple[int, int], new_id: int) -> list[int]:
    merged = []
    i = 0
    while i < len(ids):
        if tuple(ids[i : i + 2]) == pair:
            merged.append(new_id)
            i += 1
        else:
            merged.append(ids[i])
            i += 1
    return merged
