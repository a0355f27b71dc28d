"""You return a list of pairs with their counts. The caller needs a dict, to look a count up by its
pair; choosing the best pair is the job of training.
"""

from collections import Counter


def count_pairs(ids: list[int]) -> list[tuple[int, tuple[int, int]]]:
    counts = Counter(zip(ids, ids[1:]))
    return sorted(((count, pair) for pair, count in counts.items()), reverse=True)
