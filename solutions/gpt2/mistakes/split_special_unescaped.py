"""The special tokens seem to be read as patterns, in which characters such as | and [ have a
meaning. <|endoftext|> then means: <, or endoftext, or >. A token must match only itself.
"""

import re


def split_special(text: str, special_tokens: list[str]) -> list[str]:
    parts = [text]
    if special_tokens:
        longest_first = sorted(special_tokens, key=len, reverse=True)
        pattern = "|".join(longest_first)
        parts = re.split(f"({pattern})", text)
    return [part for part in parts if part]
