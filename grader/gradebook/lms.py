"""A platform's gradebook, as far as filling in some columns needs it."""

import re
from dataclasses import dataclass, field
from pathlib import Path

from grader.errors import UserError
from grader.sheets import ENCODINGS, Row, Sheet, key, number, read_sheet, verbatim_csv
from grader.submissions.platforms import PLATFORMS, Platform


@dataclass
class Learner:
    """A student's line in the file that will be uploaded."""

    id: str
    name: str
    aliases: list[str]  # other ids by which a roster or a file's name may call them
    cells: list[str]
    is_locked: bool = False  # an upload cannot change their mark

    def __str__(self) -> str:
        return f"{self.id} {self.name}"


@dataclass
class Gradebook:
    """The file to upload, with the marks that it had when it was downloaded."""

    platform: Platform
    sheet: Sheet
    learners: list[Learner] = field(default_factory=list)
    points_possible: Row | None = None  # Canvas's row of maximums
    unused: list[str] = field(default_factory=list)

    def column(self, wanted: str | None, titles: list[str]) -> tuple[int, float | None]:
        """The index and the maximum of the column `wanted`, or else of one with these titles."""
        if self.platform.column is None:
            return _worksheet_column(self.sheet, wanted)
        assignments = {
            index: match.groupdict()
            for index, name in enumerate(self.sheet.header)
            if (match := self.platform.column.fullmatch(name))
        }
        index = self._choose(assignments, wanted, titles)
        if row := self.points_possible:
            return index, _maximum(row.place, row.cells[index])
        stated = assignments[index].get("max")
        return index, _maximum(str(self.sheet.path), stated) if stated else None

    def as_upload(self, columns: set[int]) -> str:
        """Who is who, and these columns alone, so that an upload can change no other mark."""
        header, rows = self.sheet.header, list(map(self._cells_of, self.learners))
        if self.platform.column is None:
            return verbatim_csv([header, *rows])
        if self.points_possible:
            rows.insert(0, self.points_possible.cells)
        identity = (*self.platform.ids, *self.platform.others)
        kept = sorted(columns | {i for i, name in enumerate(header) if key(name) in identity})
        for row in rows:
            # The upload has commas between its cells, so its marks need decimal points.
            for index in columns:
                if (mark := number(row[index])) is not None:
                    row[index] = f"{mark:.10g}"
        return verbatim_csv([row[index] for index in kept] for row in [header, *rows])

    def _cells_of(self, learner: Learner) -> list[str]:
        """Their row, without a name that may have been misread. An upload goes by ids alone."""
        if not self.sheet.may_be_garbled:
            return learner.cells
        return [
            cell if cell.isascii() or cell.strip() not in learner.name else ""
            for cell in learner.cells
        ]

    def _choose(
        self, assignments: dict[int, dict[str, str]], wanted: str | None, titles: list[str]
    ) -> int:
        header, titles = self.sheet.header, list(map(key, titles))
        any_title = re.compile("|".join(rf"(?<!\w){re.escape(title)}(?!\w)" for title in titles))
        chosen = []
        for index, parts in assignments.items():
            title = key(parts["title"])
            if wanted:
                fits = key(wanted) in (key(header[index]), title, parts.get("id"))
            elif any(number(learner.cells[index]) is not None for learner in self.learners):
                fits = title in titles  # a guess must not overwrite another assignment's marks
            else:
                fits = len(assignments) == 1 or bool(any_title.search(title))
            chosen += [index] * fits
        if len(chosen) != 1:
            choices = "; ".join(header[index] for index in assignments)
            raise UserError(
                f"{self.sheet.path}: it is not clear which column is for {titles[0]!r}. Give "
                f"--column with one of: {choices or 'none. Add one that is graded in points'}."
            )
        return chosen[0]


def read_gradebook(path: Path, platform: Platform) -> Gradebook:
    def is_header(cells: list[str]) -> bool:
        if platform is PLATFORMS["canvas"]:  # it reads its first columns by position
            first = cells[: cells.index("id")] if "id" in cells else []
            return "section" in cells and first in (["student"], ["lastname", "firstname"])
        if platform.column is None:  # a worksheet's headers may be in any language
            return sum(map(bool, cells)) >= 4
        return any(column in cells for column in platform.ids[:2])

    # A whole class's names are enough to tell Excel's "CSV (Macintosh)" from the others.
    sheet = read_sheet(path, is_header, platform.source, encodings=[*ENCODINGS, "mac-roman"])
    book = Gradebook(platform, sheet)
    for row in sheet.rows:
        if key(row.cells[0]) == "points possible":
            book.points_possible = row
        elif learner := _learner(row, platform) if platform.column else _participant(row, platform):
            book.learners.append(learner)
        elif row.cells[0]:  # Canvas has a row of settings, with no name
            book.unused.append(f"{row.place}: it has no id")
    return book


def _learner(row: Row, platform: Platform) -> Learner | None:
    # Brightspace writes #1024, so that a spreadsheet leaves the id alone.
    ids = [cell.removeprefix("#") for cell in map(row.get, platform.ids) if cell.strip("#")]
    if not ids:
        return None
    if re.fullmatch(r"\d+[.,]\d+([eE]\+?\d+)?|\d[eE]\+\d+", ids[0]):
        raise UserError(
            f"{row.place}: the id {ids[0]!r} is not a whole number, so a spreadsheet has changed "
            "it. Download the gradebook again."
        )
    parts = row.get("lastname", "last name"), row.get("firstname", "first name")
    name = row.get("student") or ", ".join(filter(None, parts))
    return Learner(ids[0], name, ids[1:], list(row.cells))


def _participant(row: Row, platform: Platform) -> Learner:
    identifier = row.get("identifier") or row.cells[0]
    if not (participant := re.fullmatch(r"\D*?(\d+)", identifier)):
        raise UserError(
            f"{row.place}: {identifier!r} is not like 'Participant 12', so this is not a worksheet "
            f"with {platform.source}."
        )
    emails = [cell for cell in row.cells if re.fullmatch(r"\S+@\S+", cell)][:1]
    aliases = [identifier, *map(row.get, platform.ids), *emails]
    name = row.get("full name") or row.cells[1]
    is_locked = key(row.get("grade can be changed")) == "no"
    return Learner(participant[1], name, aliases, list(row.as_written), is_locked)


def _worksheet_column(sheet: Sheet, wanted: str | None) -> tuple[int, float | None]:
    """Moodle's column of grades. Its headers may be in any language, so it is found by position."""
    names = [key(name) for name in sheet.header]
    # Grade comes just before Maximum Grade, which is the last column with one number in every row.
    constant = [
        index - 1
        for index, cells in enumerate(zip(*(row.cells for row in sheet.rows)))
        if len(set(map(number, cells))) == 1 and number(cells[0])
    ]
    name = key(wanted or "grade")
    if not sheet.rows or (name not in names[:-1] and (wanted or not constant)):
        raise UserError(
            f"{sheet.path} has no column of grades followed by their maximum. Download the grading "
            f"worksheet, and if need be give --column with one of: {', '.join(sheet.header)}."
        )
    index, row = names.index(name) if name in names else constant[-1], sheet.rows[-1]
    return index, _maximum(row.place, row.get("maximum grade") or row.cells[index + 1])


def _maximum(place: str, text: str) -> float:
    if (maximum := number(text)) is None or maximum <= 0:
        raise UserError(
            f"{place}: the maximum is {text!r}, so scores cannot be scaled to it. "
            "Give the assignment a number of points in the LMS, and download the file again."
        )
    return maximum
