"""Only the last id is decoded. Perhaps each turn of a loop replaces the bytes so far, where it
should add to them.
"""


def decode(ids: list[int], merges: dict[tuple[int, int], int]) -> str:
    vocab = {byte: bytes([byte]) for byte in range(256)}
    for (left, right), new_id in merges.items():
        vocab[new_id] = vocab[left] + vocab[right]
    return b"".join(vocab[token] for token in ids[-1:]).decode("utf-8", errors="replace")
