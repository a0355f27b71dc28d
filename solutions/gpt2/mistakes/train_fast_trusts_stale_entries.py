"""You merge pairs by counts that are out of date. When a pair's count changes, its old entry may
stay in a queue. Check each entry that you take against the pair's count as it is now.
"""

import heapq

from train_fast import Corpus, Pair


def train_fast(piece_counts: dict[str, int], num_merges: int) -> list[Pair]:
    corpus = Corpus(piece_counts)
    queue = sorted(map(corpus.entry, corpus.counts))
    merges: list[Pair] = []
    while queue and len(merges) < num_merges:
        pair = heapq.heappop(queue)[-1]
        if corpus.counts[pair] == 0:
            continue
        merges.append(pair)
        for touched in corpus.merge(pair):
            if corpus.counts[touched] > 0:
                heapq.heappush(queue, corpus.entry(touched))
    return merges
