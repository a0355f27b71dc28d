"""A symbol that a merge has made is never merged again, as if you went through the word only once.
Give each merge its own pass over the word.
"""


def segment(word: str, merges: list[tuple[str, str]]) -> list[str]:
    rest, symbols = [*word, "</w>"], []
    while rest:
        size = 2 if tuple(rest[:2]) in merges else 1
        symbols.append("".join(rest[:size]))
        rest = rest[size:]
    return symbols
