"""Your decode returns None when the bytes are not valid UTF-8. The rest of the text should survive,
with a replacement character for what cannot be read.
"""


def decode(ids: list[int], merges: dict[tuple[int, int], int]) -> str | None:
    vocab = {byte: bytes([byte]) for byte in range(256)}
    for (left, right), new_id in merges.items():
        vocab[new_id] = vocab[left] + vocab[right]
    data = b"".join(vocab[token] for token in ids)
    try:
        return data.decode("utf-8")
    except UnicodeDecodeError:
        return None
