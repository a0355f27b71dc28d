"""With fewer than two ids your count_pairs returns something other than a dict. There are no pairs
then, so the dict is empty.
"""

from collections import Counter


def count_pairs(ids: list[int]) -> dict[tuple[int, int], int] | None:
    return Counter(zip(ids, ids[1:])) if len(ids) > 1 else None
