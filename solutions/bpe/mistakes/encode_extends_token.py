"""Your ids are what comes of reading the text once, growing each token to the right for as long as
possible. That never joins two merged tokens, and it lets position decide between merges, where the
order of learning should.
"""


def encode(text: str, merges: dict[tuple[int, int], int]) -> list[int]:
    ids: list[int] = []
    for byte in text.encode("utf-8"):
        if ids and (ids[-1], byte) in merges:
            ids[-1] = merges[ids[-1], byte]
        else:
            ids.append(byte)
    return ids
