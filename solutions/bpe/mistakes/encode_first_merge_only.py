"""Only the first merge of the table is applied. Perhaps a return stands inside a loop, and ends the
function on the first turn.
"""

from merge import merge


def encode(text: str, merges: dict[tuple[int, int], int]) -> list[int] | None:
    ids = list(text.encode("utf-8"))
    for pair, new_id in merges.items():
        return merge(ids, pair, new_id)
    return None
