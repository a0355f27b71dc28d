"""Your mean is always a whole number. Python has two kinds of division, and one rounds down."""


def mean(values: list[float]) -> float:
    if not values:
        raise ValueError("an empty list has no mean")
    return sum(values) // len(values)
