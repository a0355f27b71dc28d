"""You average each new reading with the old average, so later readings count for more than earlier
ones. Every reading should have the same weight.
"""


class Station:
    def __init__(self) -> None:
        self.so_far: float | None = None

    def record(self, celsius: float) -> None:
        self.so_far = celsius if self.so_far is None else (self.so_far + celsius) / 2

    def average(self) -> float | None:
        return self.so_far
