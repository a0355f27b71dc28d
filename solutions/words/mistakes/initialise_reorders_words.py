"""Your words are right, but in another order. Perhaps they are sorted or put in a set. The order
has to stay as it was given, because it will decide ties.
"""


def initialise(frequencies: dict[str, int]) -> dict[tuple[str, ...], int]:
    return {(*word, "</w>"): frequency for word, frequency in sorted(frequencies.items())}
