"""The last byte of the text gets lost. Perhaps you sweep over the pairs once, and nothing copies
what is left over. Each merge needs a turn of its own.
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
