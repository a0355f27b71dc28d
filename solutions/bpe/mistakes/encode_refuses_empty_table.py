"""Encoding fails when the table is empty. With no merges, the ids are simply the bytes of
the text.
"""

from merge import merge


def encode(text: str, merges: dict[tuple[int, int], int]) -> list[int]:
    if not merges:
        raise ValueError("train first")
    ids = list(text.encode("utf-8"))
    for pair, new_id in merges.items():
        ids = merge(ids, pair, new_id)
    return ids
