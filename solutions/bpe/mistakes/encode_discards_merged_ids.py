"""You return the bytes with no merge applied. Perhaps the pairs that you look for are not those of
the table, or perhaps the new list that merge returns is not kept.
"""

from merge import merge


def encode(text: str, merges: dict[tuple[int, int], int]) -> list[int]:
    ids = list(text.encode("utf-8"))
    for pair, new_id in merges.items():
        merge(ids, pair, new_id)
    return ids
