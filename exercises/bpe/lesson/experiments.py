"""The lesson's experiments. All counting, training and encoding is done by the student's code."""

import re
from itertools import accumulate, permutations

from decode import decode
from describe import Merges, labels
from drawing import Picture, bars, plot, stack, table, tokens
from encode import encode
from merge import merge
from pair_counter import count_pairs
from train import train


def show_bytes(text: str) -> Picture:
    """Each character of `text`, with its UTF-8 bytes."""
    return stack(
        table(
            [],
            [
                ["character", *(tokens(character) for character in text)],
                ["bytes", *(" ".join(map(str, _bytes(character))) for character in text)],
            ],
        ),
        f"{len(text)} characters, {len(_bytes(text))} bytes.",
    )


def show_top_pairs(text: str, top: int = 10) -> Picture:
    """The most frequent pairs of bytes in `text`."""
    return _top_pairs(_bytes(text), {}, top)


def show_one_merge(text: str, pair: str) -> Picture:
    """The start of `text` and its pair counts, before and after two letters are merged."""
    before, merges = _bytes(text), {_pair(pair): 256}
    after = merge(before, _pair(pair), 256)
    scale = max(count_pairs(before).values(), default=0)
    sides = table(
        [f"before: {len(before)} tokens", f"after: {len(after)} tokens"],
        [
            [_chips(before[:18], {}), _chips(after[:17], merges, newest=256)],
            [_top_pairs(before, {}, 8), _top_pairs(after, merges, 8, new=256, scale=scale)],
        ],
    )
    return stack(sides, "The new token is outlined, and the pairs that hold it have orange bars.")


def show_vocabulary(text: str, vocab_size: int) -> Picture:
    """The tokens learned from `text`, in order, ten to a row."""
    merges = train(text, vocab_size)
    learned = list(merges.values())
    rows = [learned[start : start + 10] for start in range(0, len(learned), 10)]
    return table(
        ["ids", "tokens"], [[f"{row[0]} to {row[-1]}", _chips(row, merges)] for row in rows]
    )


def watch_training(text: str, rounds: int) -> Picture:
    """The sequence and its most frequent pairs after each merge."""
    merges = train(text, 256 + rounds)
    scale = max(count_pairs(_bytes(text)).values(), default=0)
    rows = []
    for done in range(len(merges) + 1):
        ids = encode(text, _first(done, merges))
        sequence = _chips(ids, merges, newest=255 + done)
        rows.append([done, len(ids), sequence, _top_pairs(ids, merges, 3, scale=scale)])
    return table(["merges", "length", "sequence", "most frequent pairs"], rows)


def compare_orders(text: str, pairs: list[str]) -> Picture:
    """How `text` is cut by the same two-letter merges in every order, and by longest match."""
    if len(pairs) > 4:
        raise ValueError("Give at most four pairs: five already have 120 orders.")
    rows = []
    for order in permutations(dict.fromkeys(pairs)):
        merges = {_pair(pair): 256 + rank for rank, pair in enumerate(order)}
        rows.append([", then ".join(order), _chips(encode(text, merges), merges)])
    return table(["merges", "cut"], [*rows, ["longest match", tokens(_longest_match(text, pairs))]])


def compare_with_longest_match(text: str, vocab_size: int, sample: str) -> Picture:
    """The stretches of `sample` that BPE and longest match cut differently."""
    merges = train(_ascii(text), vocab_size)
    names = labels(merges)
    ours = [names[token] for token in encode(_ascii(sample), merges)]
    theirs = _longest_match(_ascii(sample), [names[token] for token in merges.values()])
    shared_cuts = set(accumulate(map(len, ours))) & set(accumulate(map(len, theirs)))
    stretches = zip(_stretches(ours, shared_cuts), _stretches(theirs, shared_cuts))
    different = [(one, other) for one, other in stretches if one != other]
    return stack(
        f"BPE gives {len(ours)} tokens and longest match {len(theirs)}. "
        f"Places where they differ: {len(different)}.",
        table(
            ["your BPE", "longest match"],
            [[tokens(one), tokens(other)] for one, other in different],
        ),
    )


def show_round_trip(text: str, vocab_size: int, sample: str) -> Picture:
    """`sample` encoded, then decoded whole and token by token."""
    merges = train(text, vocab_size)
    ids = encode(sample, merges)
    return table(
        [],
        [
            ["text", sample],
            ["tokens", _chips(ids, merges)],
            ["ids", " ".join(map(str, ids))],
            ["decoded together", decode(ids, merges)],
            ["decoded one by one", "".join(decode([token], merges) for token in ids)],
        ],
    )


def show_ties(text: str, vocab_size: int) -> Picture:
    """How often training meets a tie, and which pairs were tied the first few times."""
    merges = train(text, vocab_size)
    names, ids, rows = labels(merges), _bytes(text), []
    for number, (pair, token) in enumerate(merges.items(), 1):
        counts = count_pairs(ids)
        pairs = dict.fromkeys(zip(ids, ids[1:]))
        tied = [
            names[left] + names[right]
            for left, right in pairs
            if counts[left, right] == counts[pair]
        ]
        if len(tied) > 1:
            rows.append([number, counts[pair], tokens(tied[:10], marked=[0])])
        ids = merge(ids, pair, token)
    return stack(
        f"A tie decided {len(rows)} of these {len(merges)} merges. Here are the first few.",
        table(["merge", "count", "tokens that were tied (outlined: the winner)"], rows[:6]),
    )


def plot_lengths(text: str, vocab_size: int, sample: str) -> Picture:
    """The length of the training text and of an unseen `sample`, as the vocabulary grows."""
    if not text or not sample:
        raise ValueError("Both texts need at least one character.")
    merges = train(text, vocab_size)
    steps = sorted({len(merges) * part // 16 for part in (0, 1, 2, 4, 8, 12, 16)})

    def lengths(of: str) -> list[tuple[float, float]]:
        size = len(_bytes(of))
        return [(256 + n, round(100 * len(encode(of, _first(n, merges))) / size)) for n in steps]

    lines = {"the training text": lengths(text), "unseen text": lengths(sample)}
    return plot(lines, "vocabulary size", "tokens per 100 bytes")


def show_cuts(text: str, vocab_size: int, samples: dict[str, list[str]]) -> Picture:
    """How a tokenizer trained on `text` cuts each sample, and the ids that a model would get."""
    merges = train(text, vocab_size)
    tables = []
    for topic, group in samples.items():
        rows = []
        for sample in group:
            ids = encode(sample, merges)
            numbers = " ".join(map(str, ids)) if len(ids) <= 8 else f"{len(ids)} ids"
            rows.append([repr(sample).replace(" ", "␣"), _chips(ids, merges), numbers])
        tables.append(table([topic, "tokens", "what the model gets"], rows))
    return stack(*tables)


def _bytes(text: str) -> list[int]:
    return list(text.encode("utf-8"))


def _ascii(text: str) -> str:
    """For the experiments that treat a byte as a character. Any other character becomes "?"."""
    return text.encode("ascii", errors="replace").decode("ascii")


def _pair(letters: str) -> tuple[int, int]:
    if len(_bytes(letters)) != 2:
        raise ValueError(f"A pair is two bytes, such as 'th'; {letters!r} is not.")
    left, right = _bytes(letters)
    return left, right


def _first(count: int, merges: Merges) -> Merges:
    return dict(list(merges.items())[:count])


def _chips(ids: list[int], merges: Merges, newest: int | None = None) -> Picture:
    names = labels(merges)
    marked = [i for i, token in enumerate(ids) if token == newest]
    return tokens([names[token] for token in ids], marked)


def _top_pairs(
    ids: list[int], merges: Merges, top: int, new: int | None = None, scale: int = 0
) -> Picture:
    """The leading pairs, ties in order of appearance. Those with the id `new` stand out."""
    counts, names = count_pairs(ids), labels(merges)
    leaders = sorted(dict.fromkeys(zip(ids, ids[1:])), key=lambda pair: -counts[pair])[:top]
    return bars(
        [(tokens(names[half] for half in pair), counts[pair]) for pair in leaders],
        marked=[i for i, pair in enumerate(leaders) if new in pair],
        scale=scale,
    )


def _longest_match(text: str, vocabulary: list[str]) -> list[str]:
    choices = [re.escape(token) for token in sorted(vocabulary, key=len, reverse=True)]
    return re.findall("|".join([*choices, "."]), text, flags=re.DOTALL)


def _stretches(pieces: list[str], cuts: set[int]) -> list[list[str]]:
    """`pieces` in groups, each of which ends at one of the positions `cuts`."""
    groups: list[list[str]] = [[]]
    for piece, end in zip(pieces, accumulate(map(len, pieces))):
        groups[-1].append(piece)
        if end in cuts:
            groups.append([])
    return groups
