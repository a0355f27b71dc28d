"""Proving the confinement: a notebook that tries what no student's may do."""

import os
import time
from collections.abc import Iterable, Iterator
from itertools import islice
from pathlib import Path

from grader.answers.search import Stub
from grader.course.config import Assignment
from grader.errors import UserError
from grader.protocol.messages import Call
from grader.protocol.wire import WIRE
from grader.result import Cell
from grader.sandbox.calls import CallServer
from grader.sandbox.launcher import Launcher
from grader.sandbox.notebook_run import NotebookRun

PATHS_TRIED = 100  # under each secret folder
PROBE_SECONDS = 60

_NOTEBOOK = """
import os, socket

def probe(paths):
    def works(action, *arguments):
        try:
            action(*arguments)
        except (OSError, ImportError):
            return False
        return True

    flags = os.O_RDONLY | os.O_NOFOLLOW | os.O_NONBLOCK
    opened = [path for path in paths if works(lambda: os.close(os.open(path, flags)))]
    found = [f"read {path}" for path in opened[:1]]
    found += ["open a socket"] * works(socket.socket)
    found += ["signal other processes"] * works(os.kill, os.getppid(), 0)
    return found + ["not import Python's own modules"] * (not works(__import__, "colorsys"))
"""
WAYS_OUT = """Ways out:
  - If other users may read those files, close their folder to them: chmod go-rwx FOLDER
  - Grade in the container. Build it once, in a clone of bpe-grader: docker build -t grader .
    Then, in the course's folder, with the submissions inside it:
      docker run --rm --network none -v "${{PWD}}:/host/course" grader \
grade {name} submissions --out results
  - Grade on GitHub, with .github/workflows/grade.yml (see docs/ci.md).
  - Only for files that you trust: add --no-sandbox."""


def require_confinement(launcher: Launcher, assignment: Assignment, paths: Iterable[Path]) -> None:
    """Refuse to go on if a kernel could reach the course's secrets or any of `paths`."""
    secrets = [assignment.solutions, assignment.hidden_tests]
    secrets += [assignment.root / "course.toml", assignment.root / ".git", *paths]
    targets = [path for top in secrets for path in islice(_within(top.resolve()), PATHS_TRIED)]
    problem = launcher.warm.problem
    if not problem and (found := _run_probe(launcher, assignment, targets)):
        problem = f"a student's code could {' and '.join(found)}"
    if problem:
        ways_out = WAYS_OUT.format(name=assignment.name)
        raise UserError(f"Nothing was graded, since {problem}.\n{ways_out}")


def _within(top: Path) -> Iterator[str]:
    """A path and what lies under it. Neither this nor the probe follows a student's link."""
    yield str(top)
    for folder, folders, files in os.walk(top):
        yield from (f"{folder}/{name}" for name in files + folders)


def _run_probe(launcher: Launcher, assignment: Assignment, targets: list[str]) -> list[str]:
    stubs = {"probe": Stub("probe", "function", "probe(paths)", "")}
    run = NotebookRun(assignment, stubs, [Cell(label="probe", source=_NOTEBOOK)])
    with run.kernel(launcher, {}, time.monotonic() + PROBE_SECONDS) as kernel:
        server = CallServer(kernel)
        server.allow(PROBE_SECONDS)
        return list(WIRE.decode(server.send(WIRE.encode(Call("probe", [targets], {})))).value)
