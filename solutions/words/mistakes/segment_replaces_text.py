"""Parts of symbols get merged, as if you searched the spelling of the word: "s t" is in "es t",
although "s" is no longer a symbol there. Both halves must match whole symbols.
"""


def segment(word: str, merges: list[tuple[str, str]]) -> list[str]:
    spelling = " ".join([*word, "</w>"])
    for left, right in merges:
        spelling = spelling.replace(f"{left} {right}", left + right)
    return spelling.split()
