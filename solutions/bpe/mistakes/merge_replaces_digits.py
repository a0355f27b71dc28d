"""Ids with the same digits get mixed up. Perhaps you work on the list as text, where "1 1" is also
found inside "1 11". Compare whole numbers.
"""


def merge(ids: list[int], pair: tuple[int, int], new_id: int) -> list[int]:
    text = " ".join(map(str, ids)).replace(f"{pair[0]} {pair[1]}", str(new_id))
    return [int(digits) for digits in text.split()]
