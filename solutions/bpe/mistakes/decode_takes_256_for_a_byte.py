"""Decoding fails on the id 256. Perhaps a comparison takes it for a byte: the bytes end at 255, and
256 is the first merge.
"""


def decode(ids: list[int], merges: dict[tuple[int, int], int]) -> str:
    pairs = {new_id: pair for pair, new_id in merges.items()}

    def spell(token: int) -> bytes:
        return bytes([token]) if token <= 256 else b"".join(map(spell, pairs[token]))

    return b"".join(map(spell, ids)).decode("utf-8", errors="replace")
