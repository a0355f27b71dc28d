"""The lesson's experiments. All counting, merging and learning is done by the student's code."""

from collections.abc import Sequence
from itertools import permutations
from statistics import fmean

from drawing import Picture, bars, plot, stack, table, tokens
from initialise import initialise
from learn import learn
from merge import merge
from pair_counter import count_pairs
from segment import segment

Pair = tuple[str, str]


def show_whole_words(frequencies: dict[str, int], sentence: str) -> Picture:
    """`sentence` as a model sees it whose vocabulary is the words of `frequencies`."""
    seen = [word if word in frequencies else "<unknown>" for word in sentence.split()]
    return table([], [["the sentence", sentence], ["the model sees", _chips(seen, "<unknown>")]])


def compare_weights(frequencies: dict[str, int], top: int = 8) -> Picture:
    """The leading pairs, with and without frequencies. Those in one list only stand out."""
    weighted = _leaders(frequencies, top)
    plain = _leaders(dict.fromkeys(frequencies, 1), top)
    sides = table(
        ["with the real frequencies", "if each word occurred once"],
        [[_bars(weighted, beside=plain), _bars(plain, beside=weighted)]],
    )
    return stack(
        sides, "Each list has its own scale. A pair with an orange bar is in one list only."
    )


def try_merges(samples: list[str], merges: list[Pair]) -> Picture:
    """The symbols of `samples` after each of `merges`."""
    words = initialise(dict.fromkeys(samples, 1))
    rows: list[list[object]] = [["", *map(tokens, words)]]
    for left, right in merges:
        words = merge(words, (left, right))
        rows.append([f"{left} + {right}", *(_chips(word, left + right) for word in words)])
    return table(["merge", *dict.fromkeys(samples)], rows)


def watch_learning(frequencies: dict[str, int], num_merges: int) -> Picture:
    """Each merge that is learned, its count, and the words that it leaves."""
    words = initialise(frequencies)
    rows: list[list[object]] = [["", "", *map(tokens, words)]]
    for number, (left, right) in enumerate(learn(frequencies, num_merges), 1):
        count = count_pairs(words)[left, right]
        words = merge(words, (left, right))
        cuts = [_chips(word, left + right) for word in words]
        rows.append([f"{number}. {left} + {right}", count, *cuts])
    return table(
        ["merge", "count", *(f"{word} ×{count}" for word, count in frequencies.items())], rows
    )


def watch_words(frequencies: dict[str, int], samples: list[str], after: list[int]) -> Picture:
    """The symbols of `samples` after each of these numbers of merges."""
    merges = learn(frequencies, max(after))
    stages = [initialise(dict.fromkeys(samples, 1))]
    for pair in merges:
        stages.append(merge(stages[-1], pair))
    shown = sorted({min(number, len(merges)) for number in after})
    return table(
        ["merges", *dict.fromkeys(samples)],
        [[number, *map(tokens, stages[number])] for number in shown],
    )


def show_segments(frequencies: dict[str, int], num_merges: int, samples: list[str]) -> Picture:
    """How each of `samples` is cut. A character that training never saw is outlined."""
    merges = learn(frequencies, num_merges)
    unseen = set("".join(samples)) - set("".join(frequencies))
    rows = [[word, _chips(segment(word, merges), *unseen)] for word in samples]
    return table(["word", "symbols"], rows)


def compare_orders(word: str, merges: list[Pair]) -> Picture:
    """How `word` is cut by the same merges in every order."""
    if len(merges) > 4:
        raise ValueError("Give at most four merges: five already have 120 orders.")
    rows = [
        [", then ".join(map("+".join, order)), tokens(segment(word, list(order)))]
        for order in permutations(merges)
    ]
    return table(["merges", "symbols"], rows)


def plot_pieces(frequencies: dict[str, int], new_words: list[str]) -> Picture:
    """The mean number of symbols in a word, as the merges are learned."""
    if not frequencies or not new_words:
        raise ValueError("Give at least one word for learning and one new word.")
    merges = learn(frequencies, 100)
    stages = [(initialise(frequencies), initialise(dict.fromkeys(new_words, 1)))]
    for pair in merges:
        known, new = stages[-1]
        stages.append((merge(known, pair), merge(new, pair)))
    steps = [*range(0, len(merges), 5), len(merges)]
    lines = {
        name: [(step, round(fmean(map(len, stages[step][side])), 1)) for step in steps]
        for side, name in enumerate(["words of the corpus", "new words"])
    }
    return plot(lines, "merges", "symbols per word")


def _chips(symbols: Sequence[str], *outlined: str) -> Picture:
    return tokens(symbols, marked=[i for i, symbol in enumerate(symbols) if symbol in outlined])


def _leaders(frequencies: dict[str, int], top: int) -> dict[Pair, int]:
    counts = count_pairs(initialise(frequencies))
    return dict(sorted(counts.items(), key=lambda item: (-item[1], item[0]))[:top])


def _bars(counts: dict[Pair, int], beside: dict[Pair, int]) -> Picture:
    return bars(
        [(tokens(pair), count) for pair, count in counts.items()],
        marked=[i for i, pair in enumerate(counts) if pair not in beside],
    )
