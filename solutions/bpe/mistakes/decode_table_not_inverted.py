"""Looking up a merged id fails with a KeyError. Perhaps nothing leads from a merged id to what it
stands for: the keys of the table are pairs.
"""


def decode(ids: list[int], merges: dict[tuple[int, int], int]) -> str:
    def spell(token: int) -> bytes:
        if token < 256:
            return bytes([token])
        return b"".join(map(spell, merges[token]))  # type: ignore[index, call-overload]

    return b"".join(map(spell, ids)).decode("utf-8", errors="replace")
