"""For an empty list you divide by zero. Look for that case first, and raise a ValueError."""


def mean(values: list[float]) -> float:
    return sum(values) / len(values)
