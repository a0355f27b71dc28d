r"""Underscores vanish from your pieces. Perhaps they fall between your classes: Python's \w
includes _, and a search skips what nothing matches. Ask unicodedata for each character's
kind: _ is punctuation.
"""

import re


def pretokenize(text: str) -> list[str]:
    pattern = r"'s|'t|'re|'ve|'m|'ll|'d| ?[^\W\d_]+| ?\d+| ?[^\s\w]+|\s+(?!\S)|\s+"
    return re.findall(pattern, text)
