"""You change the caller's list. Build the result in a list of its own; giving a list a second name
does not copy it.
"""


def merge(ids: list[int], pair: tuple[int, int], new_id: int) -> list[int]:
    for i in range(len(ids)):
        if tuple(ids[i : i + 2]) == pair:
            ids[i : i + 2] = [new_id]
    return ids
