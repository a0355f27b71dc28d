"""Values as text, with the place where one first differs from another."""

import re
import sys
import unicodedata
from typing import Any

Span = tuple[int, int]  # the start and end of a slice

MOST_ROWS = 20  # shown of a DataFrame


def printable(text: str, length: int) -> str:
    """A student's text as a record holds it: short, valid, and the same in every run."""
    short = text if len(text) <= length else text[:length] + "…"
    return re.sub(r" at 0x[0-9a-f]+", "", _steady(short.encode(errors="backslashreplace").decode()))


def _steady(text: str) -> str:
    """Without the place of a test's temporary folder, which is another in each run."""
    folder = r"(?:/[\w.-]{1,80}){0,12}/tmp_path-\w+"
    return re.sub(folder, "tmp_path", text) if "/tmp_path-" in text else text


def write_value(value: object) -> str:
    """A value on one line."""
    if (exact := _exact(value)) is not value:
        return f"{write_value(exact)} (or very nearly)"
    pandas = sys.modules.get("pandas")
    if pandas and isinstance(value, pandas.DataFrame | pandas.Series):
        top = value.head(MOST_ROWS)
        data = top.tolist() if top.ndim == 1 else top.to_dict("list")
        more = f" ({len(value)} rows)" * (len(value) > MOST_ROWS)
        return f"{type(value).__name__}({data}, index={top.index.tolist()}){more}"
    return _steady(re.sub(r"\n\s*", " ", repr(value)))  # only an array's has line breaks


def first_difference(value: Any, other: Any) -> Span | None:
    """The part of `value`'s text to mark: the `5` of `[1, 5, 3]`, if `other` is `[1, 2, 3]`.

    Where `value` ends and `other` goes on, the span is empty.
    """
    value, other = _exact(value), _exact(other)
    text, other_text = write_value(value), write_value(other)
    if text == other_text:
        return None
    if type(value) is type(other):
        if isinstance(value, dict | set | frozenset):
            return _unshared_entry(value, other, text.find("{") + 1)
        if isinstance(value, list | tuple):
            return _different_item(value, other, len(text) - 1)
        if isinstance(value, str | bytes):
            # Measured in front of the whole, since `repr` picks its quotes by the whole.
            opening = 2 if isinstance(value, bytes) else 1
            start, end = (
                opening + len(repr(value[:index] + value)) - len(text)  # type: ignore[operator]
                for index in different_character(value, other)
            )
            return start, end
        if hasattr(type(value), "shape"):  # an array, which NumPy lays out and shortens
            return different_character(text, other_text)
    return 0, len(text)


def different_character(text: Any, other: Any) -> Span:
    """The first character of `text`, with its accents, that `other` does not share."""

    def has_accent(letters: str | bytes, index: int) -> bool:
        letter = letters[index : index + 1]
        return isinstance(letter, str) and any(map(unicodedata.combining, letter))

    differences = (index for index, pair in enumerate(zip(text, other)) if pair[0] != pair[1])
    start = next(differences, min(len(text), len(other)))
    while start and (has_accent(text, start) or has_accent(other, start)):
        start -= 1
    end = min(start + 1, len(text))
    while has_accent(text, end):
        end += 1
    return start, end


def _different_item(items: Any, others: Any, end: int) -> Span | None:
    start = len("[")
    for index, item in enumerate(items):
        if index == len(others):
            return start, start + len(write_value(item))
        if not _is_same(item, others[index]) and (span := first_difference(item, others[index])):
            return start + span[0], start + span[1]
        start += len(write_value(item) + ", ")
    return (end, end) if len(items) < len(others) else None


def _unshared_entry(entries: Any, others: Any, start: int) -> Span | None:
    """Order makes no difference to a dict or set, so mark the first entry that the other lacks."""
    for key in entries:
        text, is_shared = write_value(key), key in others
        if isinstance(entries, dict):
            text += f": {write_value(entries[key])}"
            is_shared = is_shared and _is_same(entries[key], others[key])
        if not is_shared:
            return start, start + len(text)
        start += len(text + ", ")
    return None


def _is_same(value: object, other: object) -> bool:
    return (value == other) is True or repr(value) == repr(other)  # arrays, and NaN


def _exact(value: object) -> object:
    """What `pytest.approx` was given, or any other value itself."""
    is_approx = type(value).__name__.lower().startswith("approx")
    return vars(value)["expected"] if is_approx else value
