"""Rounds a little differently, and raises a subclass of ValueError. Both must be accepted."""

import statistics


def mean(values: list[float]) -> float:
    return statistics.fmean(values)
