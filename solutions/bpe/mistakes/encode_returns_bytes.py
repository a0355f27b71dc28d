"""You return bytes, at least when no merge runs. They look like a list of ids, but are not one."""

from typing import Any

from merge import merge


def encode(text: str, merges: dict[tuple[int, int], int]) -> Any:
    ids: Any = text.encode("utf-8")
    for pair, new_id in merges.items():
        ids = merge(ids, pair, new_id)
    return ids
