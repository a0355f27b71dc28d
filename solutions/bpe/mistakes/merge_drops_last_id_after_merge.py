"""The last id gets lost when it comes straight after a merged pair. Whether it is left over depends
on where your loop ended, and not on what the result ends with.
"""


def merge(ids: list[int], pair: tuple[int, int], new_id: int) -> list[int]:
    merged = []
    i = 0
    while i < len(ids) - 1:
        is_pair = (ids[i], ids[i + 1]) == pair
        merged.append(new_id if is_pair else ids[i])
        i += 2 if is_pair else 1
    return merged if merged[-1:] == [new_id] else merged + ids[-1:]
