"""pytest's `capsys` and `tmp_path`, in a form that the judge and the handout can both run."""

import contextlib
import io
import tempfile
from collections.abc import Iterator
from pathlib import Path
from typing import NamedTuple

from grader.checking.lending import FOLDERS


class Captured(NamedTuple):
    out: str
    err: str


class Capture:
    def __init__(self) -> None:
        self.streams = io.StringIO(), io.StringIO()

    def readouterr(self) -> Captured:
        """What was printed since the last time."""
        captured = Captured(*(stream.getvalue() for stream in self.streams))
        for stream in self.streams:
            stream.truncate(stream.seek(0))
        return captured


def capsys() -> Iterator[Capture]:
    out, err = (capture := Capture()).streams
    with contextlib.redirect_stdout(out), contextlib.redirect_stderr(err):
        yield capture


def tmp_path() -> Iterator[Path]:
    with tempfile.TemporaryDirectory(prefix="tmp_path-") as folder:
        FOLDERS.append(Path(folder).resolve())
        try:
            yield FOLDERS[-1]
        finally:
            FOLDERS.pop()


FIXTURES = {"capsys": capsys, "capfd": capsys, "tmp_path": tmp_path}
