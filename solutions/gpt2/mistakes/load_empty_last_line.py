"""A file that ends with a line break goes wrong. Perhaps you find an empty line after it, and read
a merge from that.
"""

import json


def load(vocab_json: str, merges_txt: str) -> tuple[dict[str, int], list[tuple[str, str]]]:
    merges = []
    for line in merges_txt.split("\n")[1:]:
        left, right = line.split(" ")
        merges.append((left, right))
    return json.loads(vocab_json), merges
