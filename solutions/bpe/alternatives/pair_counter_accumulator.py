"""Other parameter names, a print, and an optional table to which the counts are added."""


def count_pairs(
    tokens: list[int], stats: dict[tuple[int, int], int] | None = None
) -> dict[tuple[int, int], int]:
    stats = {} if stats is None else stats
    for pair in zip(tokens, tokens[1:]):
        stats[pair] = stats.get(pair, 0) + 1
    print(len(stats), "different pairs")
    return stats
