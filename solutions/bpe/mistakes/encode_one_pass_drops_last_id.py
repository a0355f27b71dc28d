"""The last byte of the text gets lost, and the tokens that you make are never merged further. Give
each merge a turn of its own, and copy whatever it leaves over.
"""


def encode(text: str, merges: dict[tuple[int, int], int]) -> list[int]:
    ids = list(text.encode("utf-8"))
    encoded = []
    i = 0
    while i < len(ids) - 1:
        pair = ids[i], ids[i + 1]
        encoded.append(merges.get(pair, ids[i]))
        i += 2 if pair in merges else 1
    return encoded
