"""What the engine's tests share: running the command, and making notebooks."""

import os
import re
import subprocess
import sys
import tomllib
from pathlib import Path

import nbformat

REPO = Path(__file__).parents[2]


def run_grader(*arguments, cwd=REPO, env=None):
    return subprocess.run(
        [sys.executable, "-P", "-m", "grader", *map(str, arguments)],
        cwd=cwd,
        env=os.environ | (env or {}),
        stdin=subprocess.DEVNULL,
        capture_output=True,
        encoding="utf-8",
        timeout=480,
    )


def without(features):
    """What goes before a command so that Linux seems to lack these, as in "landlock,listener"."""
    return [sys.executable, REPO / "tests/grader/without.py", features]


def notebook(*sources):
    cells = [nbformat.v4.new_code_cell(source) for source in sources]
    return nbformat.writes(nbformat.v4.new_notebook(cells=cells)).encode()


def solved(assignment="bpe", **replacements):
    """A cell for each exercise: the reference, unless its source is given."""
    course = tomllib.loads((REPO / "course.toml").read_text(encoding="utf-8"))
    exercises = course["assignments"][assignment]["exercises"]
    sibling_import = re.compile(rf"^from ({'|'.join(exercises)}) import .*\n", re.MULTILINE)
    folder = REPO / "solutions" / assignment
    sources = {name: (folder / f"{name}.py").read_text(encoding="utf-8") for name in exercises}
    return [sibling_import.sub("", source) for source in (sources | replacements).values()]
