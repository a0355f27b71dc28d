"""Your words are right, but in another order. Perhaps a key is removed from a dict and added again.
The order of the words decides ties, so it has to stay.
"""


def merge(words: dict[tuple[str, ...], int], pair: tuple[str, str]) -> dict[tuple[str, ...], int]:
    merged = dict(words)
    for symbols, frequency in words.items():
        joined: list[str] = []
        i = 0
        while i < len(symbols):
            if symbols[i : i + 2] == pair:
                joined.append(pair[0] + pair[1])
                i += 2
            else:
                joined.append(symbols[i])
                i += 1
        if len(joined) < len(symbols):
            del merged[symbols]
            merged[tuple(joined)] = frequency
    return merged
