"""You return a string. The answer is a list of ids, which are numbers."""

from merge import merge


def encode(text: str, merges: dict[tuple[int, int], int]) -> str:
    ids = list(text.encode("utf-8"))
    for pair, new_id in merges.items():
        ids = merge(ids, pair, new_id)
    return "".join(map(chr, ids))
