"""The rows that the marking page writes, and which of several rows about one thing is the latest.

No clock decides that. A row's `version` counts the changes that it has seen, by who made them. So
a row replaces those that its marker saw, and two that were written apart both stand.
"""

import re
from collections.abc import Mapping
from typing import Self

from pydantic import BaseModel

from grader.errors import UserError
from grader.gradebook.fingerprint import digest
from grader.sheets import Row, key, number

# In a mark's `rubric`, beside its items: the points from which they count, and any typed on top.
START, TYPED = "start", "typed"
COLUMNS = ["student", "part", "points", "comment", "score", "looked"]
COLUMNS += ["item", START, "rubric", "work", "version"]

Key = tuple[str, str, str]


class Entry(BaseModel, frozen=True):
    """A mark (`student` and `part`), a rubric's item (`part` and `item`), or a student's look."""

    student: str = ""
    part: str = ""
    item: str = ""
    points: float | None = None  # an item without points was deleted
    comment: str = ""
    score: float | None = None
    looked: str = ""  # a tag for each concern that it settles
    start: float | None = None  # of an item: its rubric counts from these points
    rubric: dict[str, float] = {}  # of a mark: what each of its items was worth
    work: str = ""  # the stamp of what was marked
    version: dict[str, int] = {}
    place: str = ""

    @property
    def key(self) -> Key:
        return key(self.student), self.part, self.item

    @property
    def says(self) -> tuple[object, ...]:
        return self.points, self.comment, self.score, self.looked, self.start, self.rubric

    def but(self, **changes: object) -> Self:
        return self.model_copy(update=changes)

    def replaces(self, other: "Entry") -> bool:
        has_seen = all(self.version.get(who, 0) >= n for who, n in other.version.items())
        return has_seen and (self.version != other.version or self.says == other.says)

    def cells(self) -> list[str | float | None]:
        pairs: dict[str, Mapping[str, float]] = {"rubric": self.rubric, "version": self.version}
        texts = {name: " ".join(f"{k}={n:.10g}" for k, n in pairs[name].items()) for name in pairs}
        return [texts.get(column, getattr(self, column)) for column in COLUMNS]

    def as_row(self) -> Row:
        cells = ["" if cell is None else str(cell) for cell in self.cells()]
        return Row(self.place or "This page", COLUMNS, cells, cells)


NOTHING = Entry().says


def is_from_page(row: Row) -> bool:
    return bool(row.get("version"))


def read_entry(row: Row, part: str) -> Entry:
    """A row that was typed has a version of its own, which changes when it is edited."""
    said = [key(row.get("student")), part, repr(number_in(row, "points")), row.get("comment")]
    counts = {who: int(count) for who, count in _pairs(row, "version").items()}
    return Entry(
        student=row.get("student"),
        part=part,
        item=row.get("item"),
        points=number_in(row, "points"),
        comment=row.get("comment"),
        score=number_in(row, "score") if counts else None,
        looked=row.get("looked") if counts else "",
        start=number_in(row, START),
        rubric=_pairs(row, "rubric"),
        work=row.get("work"),
        version=counts or {f"typed{digest(said)[:8]}": 1},
        place=row.place,
    )


def number_in(row: Row, column: str) -> float | None:
    if (value := number(text := row.get(column))) is None and text:
        raise UserError(f"{row.place}: {column} is {text!r}. Write a number, such as 7.5 or -2.")
    return value


def _pairs(row: Row, column: str) -> dict[str, float]:
    """ "a=1 b=-2" gives `{"a": 1, "b": -2}`."""
    if not re.fullmatch(
        r"(\w+=-?\d{1,9}(\.\d+)?(e-\d\d)?( +|$))*", text := row.get(column).lower()
    ):
        raise UserError(
            f"{row.place}: {column} is {text!r}, which `grader mark` did not write. Restore it, "
            "or delete the row."
        )
    return {name: float(value) for name, _, value in (p.partition("=") for p in text.split())}
