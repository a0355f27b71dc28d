r"""Your pieces are those that Python's \w and \d give, in place of Unicode's categories. They come
close, but \d knows only decimal digits, so that ½ and ² end up among your letters. Ask unicodedata
for each character's kind.
"""

import re


def pretokenize(text: str) -> list[str]:
    pattern = r"'s|'t|'re|'ve|'m|'ll|'d| ?[^\W\d_]+| ?\d+| ?(?:[^\s\w]|_)+|\s+(?!\S)|\s+"
    return re.findall(pattern, text)
