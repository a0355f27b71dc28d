"""Bytes decode, but every merged id fails. Such an id stands for a pair, and has to be expanded
into bytes first. Check where you do that: the table leads from pair to id, and here you need the
opposite direction.
"""


def decode(ids: list[int], merges: dict[tuple[int, int], int]) -> str:
    return bytes(ids).decode("utf-8", errors="replace")
