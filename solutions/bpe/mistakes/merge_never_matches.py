"""Nothing is ever merged. Perhaps the comparison never holds: a slice of a list is a list, the pair
is a tuple, and a list never equals a tuple. Check too that you return the new list.
"""


def merge(ids: list[int], pair: tuple[int, int], new_id: int) -> list[int]:
    merged = []
    i = 0
    while i < len(ids):
        if ids[i : i + 2] == pair:  # type: ignore[comparison-overlap]
            merged.append(new_id)
            i += 2
        else:
            merged.append(ids[i])
            i += 1
    return merged
