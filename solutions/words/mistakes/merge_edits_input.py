"""You change the dict that you were given, and its owner may still need it. Build a new one."""


def merge(words: dict[tuple[str, ...], int], pair: tuple[str, str]) -> dict[tuple[str, ...], int]:
    for symbols in list(words):
        joined: list[str] = []
        i = 0
        while i < len(symbols):
            if symbols[i : i + 2] == pair:
                joined.append(pair[0] + pair[1])
                i += 2
            else:
                joined.append(symbols[i])
                i += 1
        words[tuple(joined)] = words.pop(symbols)
    return words
