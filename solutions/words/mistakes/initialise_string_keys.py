"""Your keys are strings, as in the paper's listing. Here a word is a tuple with one item for each
symbol.
"""


def initialise(frequencies: dict[str, int]) -> dict[str, int]:
    return {" ".join(word) + " </w>": frequency for word, frequency in frequencies.items()}
