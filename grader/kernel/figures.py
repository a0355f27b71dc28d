"""Matplotlib's backend. As with Jupyter's inline one, showing the figures closes them."""

import contextlib
import sys
from collections.abc import Callable
from importlib import import_module

keep: Callable[[object], None] | None = None  # takes each figure, if outputs are wanted


def show(*_: object, **__: object) -> None:
    """Called by `plt.show()`, and after each cell."""
    with contextlib.suppress(Exception):  # nothing has been drawn
        pyplot = sys.modules["matplotlib.pyplot"]
        if keep:
            for number in pyplot.get_fignums():
                keep(pyplot.figure(number))
        pyplot.close("all")


def __getattr__(name: str) -> object:
    if name != "FigureCanvas":
        raise AttributeError(name)
    # Matplotlib copies this module's variables, so it must become one.
    globals()[name] = import_module("matplotlib.backends.backend_agg").FigureCanvasAgg
    return globals()[name]
