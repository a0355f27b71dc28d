"""Decoding fails on the id 255. There are 256 bytes, 0 to 255: check where your range or your
comparison ends.
"""


def decode(ids: list[int], merges: dict[tuple[int, int], int]) -> str:
    vocab = {byte: bytes([byte]) for byte in range(255)}
    for (left, right), new_id in merges.items():
        vocab[new_id] = vocab[left] + vocab[right]
    return b"".join(vocab[token] for token in ids).decode("utf-8", errors="replace")
