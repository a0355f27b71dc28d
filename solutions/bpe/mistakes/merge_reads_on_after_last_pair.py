"""Your merge crashes when the list ends with the pair, or is empty. No id is left over then.
Perhaps you read one all the same, after the loop.
"""


def merge(ids: list[int], pair: tuple[int, int], new_id: int) -> list[int]:
    merged = []
    i = 0
    while i < len(ids) - 1:
        is_pair = (ids[i], ids[i + 1]) == pair
        merged.append(new_id if is_pair else ids[i])
        i += 2 if is_pair else 1
    return [*merged, ids[i]]
