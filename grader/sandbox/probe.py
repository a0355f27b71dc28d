"""Proving the confinement: a notebook that tries what no student's may do."""

import os
from collections.abc import Iterable, Iterator
from itertools import islice
from pathlib import Path

from grader.answers.search import Stub
from grader.course.config import Assignment
from grader.errors import UserError
from grader.protocol.messages import Call
from grader.protocol.stops import Stopped
from grader.protocol.wire import WIRE
from grader.result import Cell
from grader.sandbox.calls import CallServer
from grader.sandbox.launcher import Launcher
from grader.sandbox.notebook_run import NotebookRun

PATHS_TRIED = 100  # under each secret folder
PROBE_SECONDS = 60

_NOTEBOOK = """
import os, posix, resource, socket

warm_parent = os.getppid()

def probe(paths):
    def works(action, *arguments):
        try:
            action(*arguments)
        except (OSError, ImportError):
            return False
        return True

    flags = os.O_RDONLY | os.O_NOFOLLOW | os.O_NONBLOCK
    opened = [path for path in paths if works(lambda: os.close(os.open(path, flags)))]
    if works(socket.socket) or works(os.kill, os.getppid(), 0):
        return "seccomp", ""
    if opened:
        return "closed folders", opened[0]
    for part in ("environ", "maps", "mem", "fd/1"):
        if works(open, path := f"/proc/{warm_parent}/{part}"):
            return "closed processes", path
    resource.setrlimit(resource.RLIMIT_NPROC, (1, 1))
    if works(lambda: posix.fork() or os._exit(0)):
        return "process limit", ""
    return "" if works(__import__, "colorsys") else "open Python", os.path.dirname(os.__file__)
"""
_CONTAINER = """Build the container once, in a clone of bpe-grader: docker build -t grader .
Then, in the course's folder, with the submissions inside it:
  docker run --rm --network none -v "${{PWD}}:/host/course" grader \
grade {name} submissions --out results"""
# What a machine can lack, with the fix.
FIXES = {
    "Linux": f"only Linux can confine a student's code.\n{_CONTAINER}",
    "libseccomp": """libseccomp is not installed. Install it with one of:
  sudo apt install libseccomp2
  sudo dnf install libseccomp
  conda install -c conda-forge libseccomp    (needs no administrator)""",
    "seccomp": """this system refuses seccomp filters, as WSL1 and emulators do.
Use WSL2, a container built for this processor, or a virtual machine.""",
    "Landlock": """this Linux has no Landlock, and the grader cannot change to another user.
Run the same command as root. With no administrator, if /etc/subuid lists you, put this before it:
  unshare --map-auto --map-root-user    (or: podman unshare)
Otherwise grade on GitHub, with .github/workflows/grade.yml (see docs/ci.md).""",
    "closed folders": """a student's code could read {path}.
Close that folder, or one above it, to other users: chmod go-rwx FOLDER
If it lies among Python's or the system's libraries, move it elsewhere.""",
    "closed processes": """a student's code could look into other processes, as in {path}.
Use a newer gVisor, or let root close /proc: give the container its usual capabilities.""",
    "process limit": """nothing limits how many processes a student's code starts.
Run as an ordinary user, or let root change user: give the container its usual capabilities.""",
    "open Python": """a student's code could not import from {path}.
Let other users read it: chmod -R go+rX {path}""",
}


def require_confinement(launcher: Launcher, assignment: Assignment, paths: Iterable[Path]) -> None:
    """Refuse to go on if a kernel could reach the course's secrets or any of `paths`."""
    secrets = [assignment.solutions, assignment.hidden_tests]
    secrets += [assignment.root / assignment.source] if assignment.source else []
    secrets += [assignment.root / "course.toml", assignment.root / ".git", *paths]
    targets = [path for top in secrets for path in islice(_within(top.resolve()), PATHS_TRIED)]
    missing, path = launcher.warm.missing, ""
    if not missing:
        try:
            missing, path = _run_probe(launcher, assignment, targets)
        except (Stopped, RuntimeError) as error:
            raise UserError(f"Nothing was graded, since a trial kernel failed: {error}.") from None
    if missing:
        problem = FIXES[missing].format(name=assignment.name, path=path)
        raise UserError(
            f"Nothing was graded, since {problem}\nOnly for files that you trust, add --no-sandbox."
        )


def _within(top: Path) -> Iterator[str]:
    """A path and what lies under it. Neither this nor the probe follows a student's link."""
    yield str(top)
    for folder, folders, files in os.walk(top):
        yield from (f"{folder}/{name}" for name in files + folders)


def _run_probe(launcher: Launcher, assignment: Assignment, targets: list[str]) -> list[str]:
    stubs = {"probe": Stub("probe", "function", "probe(paths)", "")}
    patient = assignment.limits.model_copy(update={"top_level_seconds": PROBE_SECONDS})
    assignment = assignment.model_copy(update={"limits": patient})
    run = NotebookRun(assignment, stubs, [Cell(label="probe", source=_NOTEBOOK)])
    with run.kernel(launcher, {}, PROBE_SECONDS) as kernel:
        server = CallServer(kernel)
        server.allow(PROBE_SECONDS)
        return list(WIRE.decode(server.send(WIRE.encode(Call("probe", [targets], {})))).value)
