"""With no special tokens you cut the text into single characters. Perhaps your pattern is then
empty, and matches everywhere: that case needs handling by itself.
"""

import re


def split_special(text: str, special_tokens: list[str]) -> list[str]:
    pattern = "|".join(map(re.escape, sorted(special_tokens, key=len, reverse=True)))
    return [part for part in re.split(f"({pattern})", text) if part]
