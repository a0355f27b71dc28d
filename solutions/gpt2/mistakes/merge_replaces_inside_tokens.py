"""The pair also matches the end of one longer token and the start of the next, as if you searched
the tokens as one string. Each half must be a whole token.
"""


def merge(tokens: list[str], pair: tuple[str, str]) -> list[str]:
    return " ".join(tokens).replace(" ".join(pair), "".join(pair)).split()
