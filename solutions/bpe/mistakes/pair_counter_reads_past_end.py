"""An index is out of range. Your loop may be reading beyond the end of the list. The last id has no
right-hand neighbour, so no pair starts there.
"""

from collections import Counter


def count_pairs(ids: list[int]) -> dict[tuple[int, int], int]:
    return Counter((ids[i], ids[i + 1]) for i in range(len(ids)))
