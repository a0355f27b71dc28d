"""Python finds a list where it needs a key of a dict. A slice of a list is a list too, and a key
has to be something that cannot change, such as a tuple.
"""

from collections import Counter
from typing import Any


def count_pairs(ids: list[int]) -> dict[Any, int]:
    return Counter(ids[i : i + 2] for i in range(len(ids) - 1))
