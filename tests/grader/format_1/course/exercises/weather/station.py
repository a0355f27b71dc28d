# %% [markdown]
# ## Build a station
#
# Write the class `Station`. Each new station starts with no readings, and keeps its own.
# `record(celsius)` adds one, and `average()` returns the mean of all so far. You may assume that
# there is at least one by then.

# %%
from mean import mean  # noqa: F401


class Station:
    """A weather station that remembers its readings."""

    def __init__(self) -> None:
        raise NotImplementedError

    def record(self, celsius: float) -> None:
        raise NotImplementedError

    def average(self) -> float:
        raise NotImplementedError
