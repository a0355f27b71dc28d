"""You seem to take an id for a position in the vocabulary. Its entries may come in any order, and
its ids may have gaps: look a token up by its id.
"""

from alphabet import to_bytes


def decode(ids: list[int], vocab: dict[str, int], special_tokens: list[str]) -> str:
    tokens = [list(vocab)[token_id] for token_id in ids]
    parts = [it.encode("utf-8") if it in special_tokens else to_bytes(it) for it in tokens]
    return b"".join(parts).decode("utf-8", errors="replace")
