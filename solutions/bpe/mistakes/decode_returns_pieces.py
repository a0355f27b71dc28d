"""Your decode returns a list of strings. The answer is one string: join the bytes of all the tokens
first, and turn them into text at the end.
"""


def decode(ids: list[int], merges: dict[tuple[int, int], int]) -> list[str]:
    vocab = {byte: bytes([byte]) for byte in range(256)}
    for (left, right), new_id in merges.items():
        vocab[new_id] = vocab[left] + vocab[right]
    return [vocab[token].decode("utf-8", errors="replace") for token in ids]
