"""Your temperatures are still strings. What is read from a file is text until you convert it."""

from pathlib import Path


def read_temperatures(place: str) -> list[str]:
    lines = Path("temperatures.csv").read_text(encoding="utf-8").splitlines()
    return [line.split(",")[2] for line in lines if line.split(",")[1] == place]
