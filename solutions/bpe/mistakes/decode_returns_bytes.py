"""You return bytes, which are not yet text. Read them as UTF-8, allowing for bytes that are not
valid.
"""


def decode(ids: list[int], merges: dict[tuple[int, int], int]) -> bytes:
    vocab = {byte: bytes([byte]) for byte in range(256)}
    for (left, right), new_id in merges.items():
        vocab[new_id] = vocab[left] + vocab[right]
    return b"".join(vocab[token] for token in ids)
