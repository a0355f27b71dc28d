"""You return a list of numbers. The answer is a string: all the tokens' bytes, read as UTF-8."""


def decode(ids: list[int], merges: dict[tuple[int, int], int]) -> list[int]:
    vocab = {byte: bytes([byte]) for byte in range(256)}
    for (left, right), new_id in merges.items():
        vocab[new_id] = vocab[left] + vocab[right]
    data = b"".join(vocab[token] for token in ids)
    return list(data)
