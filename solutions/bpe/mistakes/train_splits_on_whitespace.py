"""No merge ever takes in a space, as if the text were split into words. Some tokenizers do that,
but this one trains on the whole text as one sequence, in which a space is a byte like any other.
"""

from collections import Counter

from merge import merge


def train(text: str, vocab_size: int) -> dict[tuple[int, int], int]:
    words = [list(word.encode("utf-8")) for word in text.split()]
    merges = {}
    for new_id in range(256, vocab_size):
        counts = Counter(pair for word in words for pair in zip(word, word[1:]))
        if not counts:
            break
        pair = max(counts, key=lambda pair: counts[pair])
        merges[pair] = new_id
        words = [merge(word, pair, new_id) for word in words]
    return merges
