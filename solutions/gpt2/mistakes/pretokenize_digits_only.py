"""Characters such as ½ and Ⅷ are not numbers in your code. Perhaps you use str.isdigit(), which is
narrower than GPT-2's rule, for which a number is any character whose category starts with N.
"""

import re

from pretokenize import PIECE, ascii_twin


def pretokenize(text: str) -> list[str]:
    twin = "".join("?" if ascii_twin(c) == "0" and not c.isdigit() else ascii_twin(c) for c in text)
    return [text[match.start() : match.end()] for match in re.finditer(PIECE, twin, re.ASCII)]
