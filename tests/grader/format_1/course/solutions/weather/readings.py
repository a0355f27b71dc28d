import csv
from pathlib import Path


def read_temperatures(place: str) -> list[float]:
    """The temperatures at `place`, from temperatures.csv."""
    with Path("temperatures.csv").open(encoding="utf-8", newline="") as file:
        return [float(row["celsius"]) for row in csv.DictReader(file) if row["place"] == place]
