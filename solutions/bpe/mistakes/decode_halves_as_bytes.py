"""Decoding crashes if the table has a pair with a merged id in it. Perhaps you take both halves for
single bytes. A half may be a merged id, which stands for several.
"""


def decode(ids: list[int], merges: dict[tuple[int, int], int]) -> str:
    vocab = {byte: bytes([byte]) for byte in range(256)}
    vocab |= {new_id: bytes(pair) for pair, new_id in merges.items()}
    return b"".join(vocab[token] for token in ids).decode("utf-8", errors="replace")
