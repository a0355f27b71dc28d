"""Your ids are those of characters rather than bytes. Beyond ASCII they differ: "é" is one
character but two bytes in UTF-8, and the merges were learned on bytes.
"""

from merge import merge


def encode(text: str, merges: dict[tuple[int, int], int]) -> list[int]:
    ids = [ord(character) for character in text]
    for pair, new_id in merges.items():
        ids = merge(ids, pair, new_id)
    return ids
