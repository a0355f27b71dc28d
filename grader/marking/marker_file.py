"""One marker's decisions file. A crash leaves it as it was before a change, or after."""

import fcntl
import os
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from grader.errors import UserError
from grader.gradebook.entries import COLUMNS, Entry, Key, is_from_page, read_entry
from grader.gradebook.marks import Marks
from grader.sheets import Sheet, as_csv


class MarkerFile:
    """It holds the whole rubric too, so it can be sent to another marker by itself."""

    def __init__(self, path: Path, sheets: list[Sheet], marks: Marks) -> None:
        self.path, self._marks = path, marks
        rows = [row for sheet in sheets if sheet.path == path for row in sheet.rows]
        self._typed = [row for row in rows if not is_from_page(row)]
        self._entries = [
            read_entry(row, marks.question_of(row)) for row in rows if is_from_page(row)
        ]
        self._others = {  # what someone has added in a spreadsheet
            (entry.key, column): row.get(column)
            for entry, row in zip(self._entries, filter(is_from_page, rows))
            for column in row.header
        }
        self._columns = list(dict.fromkeys(COLUMNS + (rows[0].header if rows else [])))
        # Each entry's line, by its id(), until the rubric changes.
        self._lines: dict[int, tuple[Entry, str]] = {}

    def save(self, changes: list[Entry]) -> None:
        """Write these rows in place of earlier ones. `marks` has them already."""
        changed: set[Key] = {entry.key for entry in changes}
        if any(entry.item for entry in changes):
            self._lines.clear()
        kept = [entry for entry in self._entries if entry.student and entry.key not in changed]
        self._entries = kept + [entry for entry in changes if entry.student]
        items = [entry for rivals in self._marks.latest.values() for entry in rivals if entry.item]
        typed = ([row.get(column) for column in self._columns] for row in self._typed)
        lines = [as_csv([self._columns, *typed]), *map(self._line, items + self._entries)]
        partial = self.path.with_name(f".{self.path.name}.partial")
        try:
            partial.touch(0o600)
            with partial.open("w", encoding="utf-8-sig", newline="") as file:
                file.write("".join(lines))
                file.flush()
                os.fsync(file.fileno())
            partial.replace(self.path)
        except OSError as error:
            raise UserError(f"Not saved: could not write {self.path}: {error.strerror}.") from error

    def _line(self, entry: Entry) -> str:
        if id(entry) not in self._lines:
            others = [self._others.get((entry.key, name)) for name in self._columns[len(COLUMNS) :]]
            self._lines[id(entry)] = entry, as_csv([self._marks.priced(entry).cells() + others])
        return self._lines[id(entry)][1]


@contextmanager
def taking_turns(folder: Path) -> Iterator[None]:
    """Two pages may be served for one marker. Each reads and writes the file in its turn."""
    folder.mkdir(mode=0o700, parents=True, exist_ok=True)
    descriptor = os.open(folder, os.O_RDONLY)
    try:
        fcntl.flock(descriptor, fcntl.LOCK_EX)
        yield
    finally:
        os.close(descriptor)
