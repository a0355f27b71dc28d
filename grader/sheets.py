"""CSV files as spreadsheets save them, and as spreadsheets can safely open them."""

import csv
import io
import re
import unicodedata
from collections.abc import Callable, Iterable, Sequence
from contextlib import suppress
from dataclasses import dataclass
from datetime import datetime, time, timedelta, timezone, tzinfo
from pathlib import Path

from grader.errors import UserError

MAX_BYTES = 32 * 2**20
FORMULA = r"\s*[=+\-@]"
# What spreadsheets write: Unicode, or the Windows code page of the user's language. With more to
# choose from, a file of a few rows is misread more often.
ENCODINGS = [
    *("utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be"),
    *("cp1250", "cp1251", "cp1252", "cp1253", "cp1254", "cp1255", "cp1256"),
    *("cp874", "cp932", "cp949", "gb18030", "big5"),
]


@dataclass(frozen=True)
class Row:
    """A line of a sheet, as wide as its header."""

    place: str  # "marks.csv, line 3"
    header: list[str]
    cells: list[str]
    as_written: list[str]  # the cells, with any spaces around them

    def get(self, *columns: str) -> str:
        """The cell in the first of these columns that the sheet has, else ""."""
        found = (self.header.index(column) for column in columns if column in self.header)
        cell = next((self.cells[index] for index in found), "")
        return re.sub(f"^'(?={FORMULA})", "", cell)  # undoes `_as_text`


@dataclass(frozen=True)
class Sheet:
    """A header as it was written, and the rows below it."""

    path: Path
    header: list[str]
    rows: list[Row]
    may_be_garbled: bool  # it is not in Unicode, so what is not ASCII was guessed


class NoHeader(UserError):
    """The file is not the kind of table that was asked for."""


def read_sheet(
    path: Path,
    is_header: Callable[[list[str]], bool],
    expected: str,
    content: bytes | None = None,
    encodings: list[str] = ENCODINGS,
) -> Sheet:
    """The table under the first line whose lower-cased cells `is_header` accepts.

    Give the `content` of a file that is not on disk, as in a zip.
    """
    if content is None:
        with path.open("rb") as file:
            content = file.read(MAX_BYTES + 1)
    text, encoding = _decoded(path, content, encodings)
    csv.field_size_limit(MAX_BYTES)  # a Moodle worksheet may hold whole essays
    # Take the delimiter that finds a header earliest, and then the one that gives most columns.
    found = []
    for delimiter in ",;\t":
        reader = csv.reader(io.StringIO(text, newline=""), delimiter=delimiter)
        for cells in reader:
            if is_header([_column(cell) for cell in cells]):
                found.append((reader.line_num, -len(cells), delimiter, cells))
                break
    if not found:
        raise NoHeader(f"{path} has no header line with {expected}.")
    start, _, delimiter, header = min(found, key=lambda candidate: candidate[:2])
    while not header[-1].strip():
        header.pop()
    lines = io.StringIO(text, newline="").readlines()[start:]
    reader = csv.reader(lines, delimiter=delimiter, strict=True, skipinitialspace=True)
    columns, rows = [_column(cell) for cell in header], []
    try:
        for written in reader:
            written += [""] * (len(header) - len(written))
            place, cells = f"{path}, line {start + reader.line_num}", list(map(str.strip, written))
            if any(cells[len(header) :]):
                raise UserError(
                    f"{place} has more cells than the header. Put quotes around a cell that "
                    f"holds {delimiter!r}."
                )
            if any(cells):
                rows.append(Row(place, columns, cells[: len(header)], written[: len(header)]))
    except csv.Error as error:
        raise UserError(
            f"{path}, line {start + reader.line_num}: {error}. Look for a stray quotation mark "
            "there or above."
        ) from error
    is_certain = text.isascii() or encoding.lower().startswith("utf")
    return Sheet(path, [cell.strip() for cell in header], rows, may_be_garbled=not is_certain)


def as_csv(rows: Iterable[Sequence[str | float | None]]) -> str:
    """A sheet of our own making, in which no cell runs as a formula."""
    return verbatim_csv([_as_text(cell) for cell in row] for row in rows)


def verbatim_csv(rows: Iterable[Sequence[str]]) -> str:
    stream = io.StringIO()
    csv.writer(stream).writerows(rows)
    return stream.getvalue()


def key(student: str) -> str:
    """An id in the form in which ids are compared: `" Ann  LEE"` gives `"ann lee"`."""
    return " ".join(unicodedata.normalize("NFC", student).casefold().split())


def number(text: str) -> float | None:
    """`7.5`, `7,5` or `1,000.00`. None for anything else, such as the ambiguous `1,000`."""
    text = unicodedata.normalize("NFKC", text).replace("\N{MINUS SIGN}", "-")
    if grouped := re.fullmatch(r"(\d{1,3})([.,\s])(\d{3})(?!\2)[.,](\d+)", text):
        return float("{0}{2}.{3}".format(*grouped.groups()))
    if re.fullmatch(r"[+-]?(\d+|\d*\.\d+|\d+,(?!\d{3}$)\d+)([eE][+-]?\d\d?)?", text):
        return float(text.replace(",", "."))
    return None


def moment(row: Row, column: str, due: datetime | None) -> datetime | None:
    """A cell's time, if any. A missing zone, or an extension's missing hour, comes from `due`."""
    text, hour = row.get(column), due.time() if due and column == "due" else None
    if (when := read_time(text, due.tzinfo if due else None, hour)) or text in ("", "-"):
        return when
    raise UserError(
        f"{row.place}: {column} is {text!r}, which is not clearly one date and time. "
        "Write it as 2027-03-01 23:59 -05:00."
    )


def read_time(text: str, zone: tzinfo | None, hour: time | None = None) -> datetime | None:
    """The one time that `text` can mean, else None. `zone` and `hour` fill in what it lacks."""
    if not text:
        return None
    from dateutil import parser

    cleaned = re.sub(r"(UTC|GMT) ?(?=[+-])", "", text)  # dateutil reads UTC+2 as two hours behind
    day_first = not re.match(r"\d{4}", text)
    with suppress(ValueError, OverflowError):
        # Parse twice, with different defaults. A difference shows a missing or ambiguous part.
        one = parser.parse(cleaned, default=datetime(2000, 1, 1, 0), tzinfos=_zone)
        other = parser.parse(
            cleaned, default=datetime(2004, 3, 2, 1), tzinfos=_zone, dayfirst=day_first
        )
        if hour and one.hour != other.hour:
            one, other = (datetime.combine(day, hour) for day in (one, other))
        if one == other and (zone := one.tzinfo or zone):
            return one.replace(tzinfo=zone)
    return None


def _zone(name: str | None, offset: int | None) -> tzinfo | None:
    if offset is None and name:
        raise ValueError(name)  # CST is three different zones
    return None if offset is None else timezone(timedelta(seconds=offset))


def _decoded(path: Path, content: bytes, encodings: list[str]) -> tuple[str, str]:
    """The text, and the name of its encoding."""
    import chardet

    if len(content) > MAX_BYTES:
        raise UserError(
            f"{path} is over the limit of {MAX_BYTES // 2**20} MB. Is it the right file?"
        )
    detected = chardet.detect(content, max_bytes=MAX_BYTES, include_encodings=encodings)
    if encoding := detected["encoding"]:
        return content.decode(encoding, "replace"), encoding
    raise NoHeader(f"{path} is not a CSV file. In the spreadsheet, save it as CSV UTF-8.")


def _column(cell: str) -> str:
    return " ".join(cell.replace("_", " ").casefold().split())


def _as_text(cell: str | float | None) -> str:
    """A cell that a spreadsheet will not run as a formula: `=1+1` gives `'=1+1`."""
    if not isinstance(cell, str):
        return "" if cell is None else f"{cell:.10g}"
    is_formula = re.match(FORMULA, cell) and cell != "-" and number(cell) is None
    return f"'{cell}" if is_formula else cell
