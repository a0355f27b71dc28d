"""Keeps no list, so a test that looked at a station's attributes would fail it."""


class Station:
    def __init__(self) -> None:
        self.total = 0.0
        self.count = 0

    def record(self, celsius: float) -> None:
        self.total += celsius
        self.count += 1

    def average(self) -> float:
        return self.total / self.count
