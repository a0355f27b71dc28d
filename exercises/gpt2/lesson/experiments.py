"""The experiments of the gpt2 handout. Every step of tokenizing is done by the student's code."""

import json
import random
import time
from collections.abc import Container
from itertools import product
from pathlib import Path

from alphabet import to_symbols
from decode import decode
from drawing import Picture, plot, stack, table, tokens
from encode import encode
from load import load
from pretokenize import pretokenize
from save import save
from train import train
from train_fast import train_fast

VOCAB_SIZE = 340  # enough for the common words of a few paragraphs
MOST_GROWTH = 4  # of the gap in `race`: about 1 for a fast trainer, and 10 or more for a slow one


def show_symbols(texts: list[str]) -> Picture:
    """Each text, character by character, and the symbols of each character."""
    return table(
        ["characters", "symbols", "length"],
        [
            [
                tokens(text),
                tokens(to_symbols(character.encode()) for character in text),
                f"{len(text)} → {len(text.encode())}",
            ]
            for text in texts
        ],
    )


def show_pieces(texts: list[str]) -> Picture:
    """The pieces of each text."""
    return stack(*(tokens(pretokenize(text)) for text in texts))


def show_vocabulary(documents: list[str], num_merges: int) -> Picture:
    """The merged tokens, ten to a row."""
    learned = list(map("".join, train(documents, 256 + num_merges, [])[1]))
    rows = [(256 + i, tokens(learned[i : i + 10])) for i in range(0, len(learned), 10)]
    return table(["from id", "tokens"], rows)


def show_tokens(documents: list[str], texts: list[str]) -> Picture:
    """Each text, as a tokenizer trained on `documents` encodes it."""
    vocab, merges = train(documents, VOCAB_SIZE, [])
    rows = [[tokens([text]), *_encoded(encode(text, vocab, merges, []), vocab)] for text in texts]
    return table(["text", "tokens", "ids"], rows)


def compare_alphabets(documents: list[str], texts: list[str]) -> Picture:
    """The round trip of each text, with all symbols and with only those that training saw."""
    vocab, merges = train(documents, VOCAB_SIZE, [])
    seen = set(to_symbols("".join(documents).encode()))
    thrifty = {number for token, number in vocab.items() if seen.issuperset(token)}
    rows = []
    for text in texts:
        ids = encode(text, vocab, merges, [])
        lost = [place for place, number in enumerate(ids) if number not in thrifty]
        kept = [number for number in ids if number in thrifty]
        chips, _ = _encoded(ids, vocab, lost)
        rows.append([chips, decode(ids, vocab, []), decode(kept, vocab, [])])
    header = ["tokens (outlined: never seen)", "with all 256 symbols", f"with the {len(seen)} seen"]
    return table(header, rows)


def compare_special(documents: list[str], text: str, special_token: str) -> Picture:
    """`text`, encoded with the token listed as special, and without."""
    vocab, merges = train(documents, VOCAB_SIZE, [special_token])
    rows = [
        [label, *_encoded(encode(text, vocab, merges, listed), vocab)]
        for label, listed in [("special", [special_token]), ("ordinary", [])]
    ]
    return table(["read as", "tokens", "ids"], rows)


def show_files(documents: list[str], num_merges: int) -> None:
    """Print merges.txt, and both ends of vocab.json."""
    vocab_json, merges_txt = save(*train(documents, 256 + num_merges, []))
    print(f"merges.txt:\n{merges_txt}\nvocab.json:\n{vocab_json[:60]}…\n…{vocab_json[-80:]}")


def try_gpt2(text: str) -> Picture:
    """`text`, encoded with the files in the working folder."""
    files = [Path("vocab.json"), Path("merges.txt")]
    if missing := [file.name for file in files if not file.is_file()]:
        return stack(f"To try this, put GPT-2's {' and '.join(missing)} beside the notebook.")
    vocab_json, merges_txt = (file.read_text("utf-8", errors="replace") for file in files)
    if not _are_tokenizer_files(vocab_json, merges_txt):
        raise ValueError(
            "vocab.json or merges.txt is not GPT-2's file. Download both again with the page's "
            "download button, since saving the link gives a web page."
        )
    vocab, merges = load(vocab_json, merges_txt)
    ids = encode(text, vocab, merges, ["<|endoftext|>"])
    return stack(f"{len(vocab):,} tokens and {len(merges):,} merges.", *_encoded(ids, vocab))


def race(num_merges: int) -> Picture:
    """What it costs `train_fast` to have many pieces in the corpus that no merge touches."""
    if not 50 <= num_merges <= 150:
        raise ValueError("Choose from 50 to 150 merges. This corpus can judge no other number.")
    chance = random.Random(0)
    words = {"".join(chance.choices("etaoin", k=14)): 10_000 for _ in range(20)}
    numbers = dict.fromkeys(map("".join, product("012345", repeat=4)), 1)
    # The small corpus has every pair that the large one has, and so as many counts to search.
    few = {number: 1 for number in numbers if number[:2] == number[2:]}
    lines = {
        f"with {len(rare):,} rare numbers": [
            (merges, _milliseconds(words | rare, merges))
            for merges in (1, num_merges // 2, num_merges)
        ]
        for rare in (numbers, few)
    }
    first, _, last = (large - small for (_, large), (_, small) in zip(*lines.values()))
    verdict = (
        "The gap between the lines stays about the same, so your train_fast leaves alone the "
        "pieces that a merge does not touch. That is what the speed test asks for."
        if last < MOST_GROWTH * max(first, 1)
        else "The gap between the lines keeps growing, so your train_fast goes through every piece "
        "for every merge. The speed test will find that too slow."
    )
    return stack(plot(lines, "merges", "milliseconds"), verdict)


def _milliseconds(piece_counts: dict[str, int], num_merges: int) -> float:
    """The best of three runs, since a computer has other things to do as well."""
    times = []
    for _ in range(3):
        started = time.process_time()
        train_fast(piece_counts, num_merges)
        times.append(time.process_time() - started)
    return round(1000 * min(times))


def _are_tokenizer_files(vocab_json: str, merges_txt: str) -> bool:
    """Whether each merge makes a token that has an id, so that right code can use the files."""
    try:
        vocab = json.loads(vocab_json)
    except ValueError:
        return False
    header, *lines = merges_txt.removesuffix("\n").split("\n")
    needed = {*to_symbols(bytes(range(256))), *(line.replace(" ", "", 1) for line in lines)}
    has_ids = isinstance(vocab, dict) and vocab.keys() >= {*needed, "<|endoftext|>"}
    return has_ids and header.startswith("#version:") and all(" " in line for line in lines)


def _encoded(ids: list[int], vocab: dict[str, int], marked: Container[int] = ()) -> list[object]:
    """Two cells of a table: the tokens, and their ids."""
    names = {number: name for name, number in vocab.items()}
    return [tokens((names[number] for number in ids), marked), " ".join(map(str, ids))]
