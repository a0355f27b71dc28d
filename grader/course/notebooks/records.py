"""What either format comes to: a solution, a handout, and questions that have a place in both."""

import re
import zlib
from collections.abc import Iterator
from dataclasses import dataclass, field
from typing import Any

Node = Any  # a notebook or a cell, as nbformat reads it


@dataclass(eq=False)
class CellTest:
    """A test, as Python code that passes unless it raises."""

    name: str
    points: float
    source: str
    visible: str  # what students are given of `source`: all of it, a part or nothing
    # The notebook's names that it gets, in a namespace of its own. ["*"] is all of them.
    # None is the notebook's own namespace, as for any cell.
    names: list[str] | None = None
    advice: str = ""  # the author's, for a student who fails it

    @property
    def hidden(self) -> bool:
        return self.source != self.visible


@dataclass
class Question:
    """An exercise: tests, or an answer that is marked by hand."""

    name: str
    title: str  # its name in the notebook, which is also the `mark` of its cell
    cell: int  # in the handout: the cell that tests it, or else the one for the answer
    tests: list[CellTest] = field(default_factory=list)
    all_or_nothing: bool = False
    by_hand: float | None = None  # its maximum
    text: list[Node] = field(default_factory=list)  # of a question that is marked by hand
    model_answer: list[Node] = field(default_factory=list)
    span: int = 1  # how many cells the answer has, ending at `cell`. A task has none


@dataclass
class SourceNotebook:
    """One of the instructor's notebooks."""

    handout: Node
    solution: list[str]  # the code of each of the handout's cells, as the instructor has it
    questions: list[Question]
    has_solution: bool  # a notebook that was released has none
    # nbgrader's tests are cells: they leave their variables behind, and may give partial credit.
    tests_are_cells: bool = False
    locked: set[int] = field(default_factory=set)  # cells in which a student's edits are undone
    seeding: str = ""  # code to run before each cell
    students_seeding: str = ""  # in its place where a student sees the run, if that seed is secret
    listed_files: list[str] = field(default_factory=list)
    private_files: list[str] = field(default_factory=list)


def identifier(text: str) -> str:
    """An exercise's name: "1.2-b" gives "q1_2_b"."""
    return re.sub(r"^(?=\d)", "q", re.sub(r"\W", "_", text))


def checksum(source: str) -> int:
    """Kept in a handout's cell, it shows whether a student has changed that cell."""
    return zlib.crc32(source.strip().encode())


def without_regions(source: str, begin: str, end: str, stub: str = "") -> str:
    """`source`, with `stub` in place of the lines from each match of `begin` to one of `end`."""
    kept: list[str] = []
    is_inside = False
    for line in source.split("\n"):
        if re.search(begin, line):
            if is_inside:
                raise ValueError(f"`{line.strip()}` comes before the last region has ended")
            is_inside, opening = True, line
            indent = line[: len(line) - len(line.lstrip())]
            kept += [indent + part for part in stub.splitlines() if "NO PROMPT" not in line]
        elif re.search(end, line):
            if not is_inside:
                raise ValueError(f"`{line.strip()}` ends a region that has not begun")
            is_inside = False
        elif not is_inside:
            kept.append(line)
    if is_inside:
        raise ValueError(f"the region that begins with `{opening.strip()}` never ends")
    return "\n".join(kept)


def numbered(cells: list[Node], where: list[str]) -> Iterator[tuple[int, Node]]:
    """As `enumerate`. Meanwhile `where` ends in the cell's number, for an error's message."""
    for index, cell in enumerate(cells):
        where.append(f"cell {cell.get('number', index + 1)}")
        yield index, cell
        where.pop()
