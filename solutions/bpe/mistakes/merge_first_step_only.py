"""Your result holds only its first id. Perhaps a return stands inside a loop, and ends the function
on the first turn.
"""


def merge(ids: list[int], pair: tuple[int, int], new_id: int) -> list[int]:
    return [new_id] if tuple(ids[:2]) == pair else ids[:1]
