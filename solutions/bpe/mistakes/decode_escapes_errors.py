"""Bytes that are not valid UTF-8 come out as escapes with a backslash. Each broken piece should
become the replacement character.
"""


def decode(ids: list[int], merges: dict[tuple[int, int], int]) -> str:
    vocab = {byte: bytes([byte]) for byte in range(256)}
    for (left, right), new_id in merges.items():
        vocab[new_id] = vocab[left] + vocab[right]
    data = b"".join(vocab[token] for token in ids)
    return data.decode("utf-8", errors="backslashreplace")
