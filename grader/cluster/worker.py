"""One judge on a Dask worker. It takes its `Settings` and then submissions, on standard input."""

import contextlib
import os
import pickle
import sys
import tempfile
from collections.abc import Callable, Sequence
from importlib.metadata import version
from pathlib import Path
from typing import NamedTuple

from grader.course.config import load_assignment
from grader.errors import UserError
from grader.judge.session import open_judge
from grader.submissions.files import Files, write_files


class Settings(NamedTuple):
    """What a worker must know. The course travels with it, so no disk need be shared."""

    assignment: str
    course: Files
    secrets: Sequence[Path] | None  # None skips the proof of confinement
    versions: str


def versions() -> str:
    """What must be the same on every machine, for the same examples and results."""
    python = f"Python {sys.version_info.major}.{sys.version_info.minor}"
    return ", ".join(
        [python, *(f"{name} {version(name)}" for name in ("bpe-grader", "hypothesis"))]
    )


def serve(settings: Settings, answer: Callable[[object], None]) -> None:
    """Grade what arrives, until the worker closes our input or dies."""
    if settings.versions != versions():
        raise UserError(f"it has {versions()}. Install {settings.versions}, as here.")
    with tempfile.TemporaryDirectory() as course, contextlib.suppress(EOFError, BrokenPipeError):
        write_files(settings.course, Path(course))
        with open_judge(load_assignment(Path(course), settings.assignment)) as judge:
            if settings.secrets is not None:
                judge.require_confinement(settings.secrets)
            while True:
                answer(judge.grade(*pickle.load(sys.stdin.buffer)))


def main() -> None:
    answers = os.fdopen(os.dup(1), "wb")
    os.dup2(2, 1)  # so that nothing printed lands among the answers

    def answer(outcome: object) -> None:
        pickle.dump(outcome, answers)
        answers.flush()

    try:
        serve(pickle.load(sys.stdin.buffer), answer)
    except UserError as error:
        with contextlib.suppress(EOFError):
            while pickle.load(sys.stdin.buffer):
                answer(error)


if __name__ == "__main__":
    main()
