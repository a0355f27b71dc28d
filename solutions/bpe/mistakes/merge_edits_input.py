"""You change the caller's list. Giving a list a second name would not copy it: build the result in
a list of its own.
"""


def merge(ids: list[int], pair: tuple[int, int], new_id: int) -> list[int]:
    for i in range(len(ids)):
        if tuple(ids[i : i + 2]) == pair:
            ids[i : i + 2] = [new_id]
    return ids
