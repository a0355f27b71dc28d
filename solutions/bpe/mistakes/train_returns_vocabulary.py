"""You return a dict from each id to its bytes. The answer is the table of merges, which leads from
each pair to its new id.
"""

from merge import merge
from pair_counter import count_pairs


def train(text: str, vocab_size: int) -> dict[int, bytes]:
    ids = list(text.encode("utf-8"))
    merges = {}
    vocab = {byte: bytes([byte]) for byte in range(256)}
    for new_id in range(256, vocab_size):
        counts = count_pairs(ids)
        if not counts:
            break
        pair = max(counts, key=lambda pair: counts[pair])
        merges[pair] = new_id
        ids = merge(ids, pair, new_id)
        vocab[new_id] = vocab[pair[0]] + vocab[pair[1]]
    return vocab
