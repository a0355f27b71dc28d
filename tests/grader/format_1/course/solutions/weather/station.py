from mean import mean


class Station:
    """A weather station that remembers its readings."""

    def __init__(self) -> None:
        self.readings: list[float] = []

    def record(self, celsius: float) -> None:
        self.readings.append(celsius)

    def average(self) -> float:
        return mean(self.readings)
