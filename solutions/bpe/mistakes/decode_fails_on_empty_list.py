"""Your decode crashes on an empty list, which stands for the empty text."""


def decode(ids: list[int], merges: dict[tuple[int, int], int]) -> str:
    vocab = {byte: bytes([byte]) for byte in range(256)}
    for (left, right), new_id in merges.items():
        vocab[new_id] = vocab[left] + vocab[right]
    data = vocab[ids[0]] + b"".join(vocab[token] for token in ids[1:])
    return data.decode("utf-8", errors="replace")
