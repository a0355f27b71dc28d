"""An attempt at `weather` to try the grader on. Its wrong `mean` costs only that exercise."""

from pathlib import Path


def read_temperatures(place: str) -> list[float]:
    rows = [line.split(",") for line in Path("temperatures.csv").read_text("utf-8").split()]
    return [float(celsius) for _, where, celsius in rows if where == place]


def mean(values: list[float]) -> float:
    if len(values) == 0:
        raise ValueError("no values")
    total = 0.0
    for value in values:
        total += value
    return total // len(values)


class Station:
    def __init__(self) -> None:
        self.seen: list[float] = []

    def record(self, celsius: float) -> None:
        self.seen = [*self.seen, celsius]

    def average(self) -> float:
        return mean(self.seen)


frosty_days = 3

# %% [markdown]
# The mean $\bar{t}$ can be above zero in a week with frost, since the warm days make up for it.
