"""What a doctest prints, in the form in which it is compared."""

import re

_NUMPY_SCALAR = re.compile(r"np\.(?:(True|False)_|(?:u?int\d+|float\d+|str_)\(([^()]*)\))")


def tidy(text: str) -> str:
    """Without trailing spaces, or what NumPy 2 added to a number: "np.int64(3) " gives "3"."""
    lines = _NUMPY_SCALAR.sub(r"\1\2", text).rstrip().split("\n")
    return "\n".join(line.rstrip() for line in lines)


def is_true(value: object) -> bool:
    """Whether a doctest would print `True` for this value."""
    return tidy(repr(value)) == "True"
