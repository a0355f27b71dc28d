"""Only the last merge of the table shows in your result. Perhaps each merge works on the original
bytes, and not on what the one before it left.
"""

from merge import merge


def encode(text: str, merges: dict[tuple[int, int], int]) -> list[int]:
    ids = list(text.encode("utf-8"))
    for pair, new_id in list(merges.items())[-1:]:
        ids = merge(ids, pair, new_id)
    return ids
