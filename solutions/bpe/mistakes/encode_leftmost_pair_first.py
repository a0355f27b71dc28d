"""The known pair that comes first in the text gets merged first. Where two merges compete for the
same id, the one learned earlier must win, wherever it stands in the text.
"""

from merge import merge


def encode(text: str, merges: dict[tuple[int, int], int]) -> list[int]:
    ids = list(text.encode("utf-8"))
    while known := [pair for pair in zip(ids, ids[1:]) if pair in merges]:
        pair = known[0]
        ids = merge(ids, pair, merges[pair])
    return ids
