# %% 'cell 1'
import csv
from pathlib import Path


def read_temperatures(place: str) -> list[float]:
    """The temperatures at `place`, from temperatures.csv."""
    with Path("temperatures.csv").open(encoding="utf-8", newline="") as file:
        return [float(row["celsius"]) for row in csv.DictReader(file) if row["place"] == place]


# %% 'cell 2'
def mean(values: list[float]) -> float:
    """The mean of `values`: [1.0, 2.0] gives 1.5."""
    if not values:
        raise ValueError("an empty list has no mean")
    return sum(values) / len(values)


# %% 'cell 3'
class Station:
    """A weather station that remembers its readings."""

    def __init__(self) -> None:
        self.readings: list[float] = []

    def record(self, celsius: float) -> None:
        self.readings.append(celsius)

    def average(self) -> float:
        return mean(self.readings)


# %% 'cell 4'
frosty_days = 3


