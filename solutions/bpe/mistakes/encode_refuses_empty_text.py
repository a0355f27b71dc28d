"""Encoding fails on an empty text. It is a text like any other, and has no ids."""

from merge import merge


def encode(text: str, merges: dict[tuple[int, int], int]) -> list[int]:
    assert text
    ids = list(text.encode("utf-8"))
    for pair, new_id in merges.items():
        ids = merge(ids, pair, new_id)
    return ids
