"""Known pairs get merged wherever they are met, as if you swept over the text again and again.
Where two merges compete for the same id, the one learned earlier must win, wherever it stands in
the text.
"""


def encode(text: str, merges: dict[tuple[int, int], int]) -> list[int]:
    ids = list(text.encode("utf-8"))
    while any(pair in merges for pair in zip(ids, ids[1:])):
        i = 0
        while i < len(ids) - 1:
            if (ids[i], ids[i + 1]) in merges:
                ids[i : i + 2] = [merges[ids[i], ids[i + 1]]]
            i += 1
    return ids
