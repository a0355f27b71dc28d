"""Parts of symbols get merged, as if you searched the spelling of a word: "s t" is in "es t",
although "s" is no longer a symbol there. Both halves must match whole symbols.
"""


def merge(words: dict[tuple[str, ...], int], pair: tuple[str, str]) -> dict[tuple[str, ...], int]:
    return {
        tuple(" ".join(symbols).replace(" ".join(pair), "".join(pair)).split()): frequency
        for symbols, frequency in words.items()
    }
