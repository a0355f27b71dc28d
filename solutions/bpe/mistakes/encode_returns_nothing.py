"""Your encode returns None. Perhaps a return statement is missing, or the result is printed or
stored instead.
"""

from merge import merge


def encode(text: str, merges: dict[tuple[int, int], int]) -> None:
    ids = list(text.encode("utf-8"))
    for pair, new_id in merges.items():
        ids = merge(ids, pair, new_id)
