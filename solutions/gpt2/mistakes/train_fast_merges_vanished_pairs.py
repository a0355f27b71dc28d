"""You go on merging pairs that no longer occur. A pair whose count has fallen to 0 may still be in
your table: stop when no count is above 0.
"""

from train_fast import Corpus, Pair


def train_fast(piece_counts: dict[str, int], num_merges: int) -> list[Pair]:
    corpus = Corpus(piece_counts)
    merges: list[Pair] = []
    while len(merges) < num_merges and corpus.counts:
        merges.append(min(corpus.counts, key=corpus.entry))
        corpus.merge(merges[-1])
    return merges
