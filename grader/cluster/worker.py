"""One judge on a Dask worker. Through a pipe, it takes its `Settings` and then submissions."""

import os
import subprocess
import sys
import tempfile
from collections.abc import Sequence
from contextlib import suppress
from importlib.metadata import version
from multiprocessing.connection import Connection, Pipe
from pathlib import Path
from typing import NamedTuple

from grader.course.config import load_assignment
from grader.errors import UserError
from grader.judge.session import open_judge
from grader.submissions.files import Files, write_files
from grader.system.environment import REPRODUCIBLE_ENV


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


def start_judge(settings: Settings) -> tuple[subprocess.Popen[bytes], Connection]:
    """Run this file as a process, which lives until the pipe is closed."""
    ours, theirs = Pipe()
    with theirs:
        command = [sys.executable, "-P", "-m", __name__, str(theirs.fileno())]
        environment = os.environ | REPRODUCIBLE_ENV
        process = subprocess.Popen(command, env=environment, pass_fds=[theirs.fileno()])
    ours.send(settings)
    return process, ours


def _serve(settings: Settings, pipe: Connection) -> None:
    if settings.versions != versions():
        raise UserError(f"it has {versions()}. Install {settings.versions}, as here.")
    with tempfile.TemporaryDirectory() as course:
        write_files(settings.course, Path(course))
        with open_judge(load_assignment(Path(course), settings.assignment)) as judge:
            if settings.secrets is not None:
                judge.require_confinement(settings.secrets)
            while True:
                pipe.send(judge.grade(*pipe.recv()))


if __name__ == "__main__":
    with Connection(int(sys.argv[1])) as pipe, suppress(EOFError, ConnectionError):
        try:
            _serve(pipe.recv(), pipe)
        except UserError as error:
            while pipe.recv():
                pipe.send(error)
