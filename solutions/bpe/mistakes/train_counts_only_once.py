"""Your merges follow the counts of the original text, as if you counted only once. But each merge
destroys some pairs and creates others with the new token, so every round needs fresh counts.
"""

from collections import Counter

from pair_counter import count_pairs


def train(text: str, vocab_size: int) -> dict[tuple[int, int], int]:
    counts = Counter(count_pairs(list(text.encode("utf-8"))))
    ranking = counts.most_common(vocab_size - 256)
    return {pair: new_id for new_id, (pair, _) in enumerate(ranking, 256)}
