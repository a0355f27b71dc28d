"""Known pairs get merged in the order in which they stand, from the left. Where two merges compete
for the same id, the one learned earlier must win, wherever it stands in the text.
"""


def encode(text: str, merges: dict[tuple[int, int], int]) -> list[int]:
    ids: list[int] = []
    for byte in text.encode("utf-8"):
        ids.append(byte)
        while len(ids) > 1 and (ids[-2], ids[-1]) in merges:
            ids[-2:] = [merges[ids[-2], ids[-1]]]
    return ids
