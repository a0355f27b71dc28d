def mean(values: list[float]) -> float:
    """The mean of `values`: [1.0, 2.0] gives 1.5."""
    if not values:
        raise ValueError("an empty list has no mean")
    return sum(values) / len(values)
