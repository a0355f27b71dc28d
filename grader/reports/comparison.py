"""A failure's call and values as labelled rows, each split around its first difference."""

from typing import NamedTuple

from grader.checking.records import Failure
from grader.checking.values import Span, different_character


class Row(NamedTuple):
    """A labelled text, split around the part to mark."""

    label: str
    before: str
    marked: str | None = None  # empty where this text ends and the other goes on
    after: str = ""


def compare(failure: Failure, width: int) -> list[Row]:
    """The call, whole so that it can be pasted, and each value cut to `width` around its mark."""
    returned, compared, expected = failure.returned, failure.compared, failure.expected
    values = {"Returned": returned, "Compared as": compared, "Expected": expected}
    rows = [_row(label, value.text, value.mark) for label, value in values.items() if value]
    yours, right = (_escaped((value and value.described) or "") for value in (returned, expected))
    if yours == right:  # the difference is in something that the description leaves out
        yours = right = ""
    is_marked = yours and right
    rows += _spell_out(*rows[-2:]) if len(rows) > 1 else []
    for label, text, other in (("Yours reads", yours, right), ("Should read", right, yours)):
        if text:
            rows.append(_row(label, text, different_character(text, other) if is_marked else None))
    call = [Row("Call", failure.call)] if failure.call else []
    return call + [_window(row, width) for row in rows]


def _row(label: str, text: str, mark: Span | None) -> Row:
    if mark is None:
        return Row(label, text)
    start, end = mark
    return Row(label, text[:start], text[start:end], text[end:])


def _escaped(text: str) -> str:
    """A description may hold what `repr` would have escaped, such as a newline."""
    return "".join(letter if letter.isprintable() else repr(letter)[1:-1] for letter in text)


def _spell_out(theirs: Row, expected: Row) -> list[Row]:
    """Different characters can look the same, as an accent does in one code point or two."""
    if not (theirs.marked and expected.marked):
        return []
    words = f"`{theirs.marked}` where `{expected.marked}` was expected"
    escaped = words.encode("ascii", "backslashreplace").decode()
    return [Row("Escaped", escaped)] if escaped != words else []


def _window(row: Row, width: int) -> Row:
    label, before, marked, after = row
    if marked is None:
        return Row(label, _clip(before, width))
    half = width // 2
    if len(before + marked + after) > width:
        before = _clip(before[::-1], half)[::-1]
        marked = _clip(marked, width - len(before) - 1)
    return Row(label, before, marked, _clip(after, width - len(before + marked)))


def _clip(text: str, width: int) -> str:
    return text if len(text) <= width else text[: width - 1] + "…"
