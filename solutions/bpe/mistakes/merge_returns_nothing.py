"""Your merge returns None. Perhaps a return statement is missing, or the result is printed or
stored instead.
"""


def merge(ids: list[int], pair: tuple[int, int], new_id: int) -> None:
    merged = []
    i = 0
    while i < len(ids):
        if tuple(ids[i : i + 2]) == pair:
            merged.append(new_id)
            i += 2
        else:
            merged.append(ids[i])
            i += 1
