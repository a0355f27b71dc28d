"""Encoding goes wrong where the text is one character, or merges down to one id. Does your loop
test the length of the text, where the length of the ids is what matters?
"""

from merge import merge
from pair_counter import count_pairs


def encode(text: str, merges: dict[tuple[int, int], int]) -> list[int]:
    ids = list(text.encode("utf-8"))
    while len(text) > 1:
        pair = min(count_pairs(ids), key=lambda pair: merges.get(pair, float("inf")))
        if pair not in merges:
            break
        ids = merge(ids, pair, merges[pair])
    return ids
