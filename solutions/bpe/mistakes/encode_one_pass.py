"""The tokens that you make are never merged further, as if you swept over the text only once. Each
merge needs a turn of its own, in learned order, on what the merges before it left.
"""


def encode(text: str, merges: dict[tuple[int, int], int]) -> list[int]:
    ids = list(text.encode("utf-8"))
    i = 0
    while i < len(ids) - 1:
        if (ids[i], ids[i + 1]) in merges:
            ids[i : i + 2] = [merges[ids[i], ids[i + 1]]]
        i += 1
    return ids
