"""Your merge acts as if the id that follows were always ids[1]. The neighbour of position i moves
with i.
"""


def merge(ids: list[int], pair: tuple[int, int], new_id: int) -> list[int]:
    merged = []
    i = 0
    while i < len(ids):
        is_pair = i + 1 < len(ids) and (ids[i], ids[1]) == pair
        merged.append(new_id if is_pair else ids[i])
        i += 2 if is_pair else 1
    return merged
