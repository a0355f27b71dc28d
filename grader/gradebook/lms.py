"""The gradebooks of Canvas and Moodle, as far as filling in one column needs them."""

import re
from dataclasses import dataclass
from pathlib import Path

from grader.errors import UserError
from grader.sheets import Row, Sheet, key, number, read_sheet


@dataclass
class Learner:
    """A student's line in the file that will be uploaded."""

    id: str  # as in the platform's zip of submissions
    name: str
    aliases: list[str]  # other ids by which a roster or a file's name may call them
    cells: list[str]
    excused: bool = False


@dataclass
class Gradebook:
    """The file to upload, with the marks that it had when it was downloaded."""

    head: list[list[str]]
    learners: list[Learner]
    column: int
    maximum: float | None


def read_canvas(path: Path, column: str | None, titles: list[str]) -> Gradebook:
    """Only the identity columns and one assignment's, so an upload can change no other mark."""
    sheet = read_sheet(
        path,
        lambda cells: (
            "section" in cells
            and (cells[:2] == ["student", "id"] or cells[:3] == ["lastname", "firstname", "id"])
        ),
        "Student, ID and Section, in that order. In Canvas, use Grades > Export",
    )
    identity = [key(name) for name in sheet.header].index("section") + 1
    index = _canvas_column(sheet, column, titles)
    book = Gradebook([[*sheet.header[:identity], sheet.header[index]]], [], identity, None)
    for row in sheet.rows:
        mark = row.cells[index]
        # The upload has commas between its cells, so Canvas expects decimal points in them.
        cells = [*row.cells[:identity], mark if number(mark) is None else f"{number(mark):.10g}"]
        if key(row.cells[0]) == "points possible":
            book.head.append(cells)
            book.maximum = _maximum(row, index)
        elif row.get("id").isdecimal():
            name = row.get("student") or f"{row.get('lastname')}, {row.get('firstname')}"
            aliases = list(map(row.get, ("sis user id", "sis login id", "integration id")))
            book.learners.append(Learner(row.get("id"), name, aliases, cells, key(mark) == "ex"))
        elif row.get("id"):
            raise UserError(
                f"{row.place}: the ID {row.get('id')!r} is not a whole number, so a spreadsheet "
                "has changed it. Download the gradebook again."
            )
    return book


def read_moodle(path: Path, column: str | None) -> Gradebook:
    """The whole worksheet. Its headers may be in any language, so columns are found by position."""
    source = "In Moodle's assignment, use Download grading worksheet"
    sheet = read_sheet(path, lambda cells: sum(map(bool, cells)) >= 4, f"its columns. {source}")
    names = [key(name) for name in sheet.header]
    # Grade comes just before Maximum Grade, which is the last column with one number in every row.
    constant = [
        index - 1
        for index, cells in enumerate(zip(*(row.cells for row in sheet.rows)))
        if len(set(map(number, cells))) == 1 and number(cells[0])
    ]
    wanted = key(column or "grade")
    if wanted not in names[:-1] and (column or not constant):
        raise UserError(
            f"{path} has no column of grades followed by their maximum. {source}, and name that "
            f"column with --column if need be. Its columns are: {', '.join(sheet.header)}."
        )
    index = names.index(wanted) if wanted in names else constant[-1]
    book = Gradebook([sheet.header], [], index, None)
    for row in sheet.rows:
        identifier = row.get("identifier") or row.cells[0]
        if not (participant := re.fullmatch(r"\D*?(\d+)", identifier)):
            raise UserError(f"{row.place}: {identifier!r} is not like 'Participant 12'. {source}.")
        emails = [cell for cell in row.cells[:index] if "@" in cell]
        name = row.get("full name") or row.cells[1]
        aliases = [identifier, row.get("id number"), row.get("username"), *emails]
        book.learners.append(Learner(participant[1], name, aliases, list(row.cells)))
        book.maximum = _maximum(
            row, names.index("maximum grade") if "maximum grade" in names else index + 1
        )
    return book


def _canvas_column(sheet: Sheet, column: str | None, titles: list[str]) -> int:
    path, header = sheet.path, sheet.header
    assignments = {
        index: (key(name), key(match[1]), match[2])
        for index, name in enumerate(header)
        if (match := re.fullmatch(r"(.*) \((\d+)\)", name, re.DOTALL))
    }
    if column:
        chosen = [index for index, names in assignments.items() if key(column) in names]
    elif len(assignments) == 1:
        chosen = list(assignments)
    else:
        any_title = re.compile(
            "|".join(rf"(?<!\w){re.escape(key(title))}(?!\w)" for title in titles)
        )
        chosen = [index for index, names in assignments.items() if any_title.search(names[1])]
    # If the guessed column already holds marks, require its title to match exactly.
    marks = (
        row.cells[index] for index in chosen for row in sheet.rows if row.get("id").isdecimal()
    )
    if not column and any(number(mark) is not None for mark in marks):
        chosen = [index for index in chosen if assignments[index][1] in map(key, titles)]
    if len(chosen) != 1:
        choices = "; ".join(header[index] for index in assignments)
        raise UserError(
            f"{path}: it is not clear which column is this assignment's. Give --column with one "
            f"of: {choices or 'none. Publish the assignment in Canvas and export again'}."
        )
    return chosen[0]


def _maximum(row: Row, index: int) -> float:
    if (maximum := number(row.cells[index])) is None or maximum <= 0:
        raise UserError(
            f"{row.place}: the maximum is {row.cells[index]!r}, so scores cannot be scaled to it. "
            "Give the assignment a number of points in the LMS, and download the file again."
        )
    return maximum
