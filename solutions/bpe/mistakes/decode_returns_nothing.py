"""Your decode returns None in place of the text. Perhaps a return statement is missing or never
reached, or the result is printed instead.
"""


def decode(ids: list[int], merges: dict[tuple[int, int], int]) -> None:
    vocab = {byte: bytes([byte]) for byte in range(256)}
    for (left, right), new_id in merges.items():
        vocab[new_id] = vocab[left] + vocab[right]
    data = b"".join(vocab[token] for token in ids)
    print(data.decode("utf-8", errors="replace"))
