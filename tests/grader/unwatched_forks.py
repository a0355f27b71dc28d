"""Print how many sleepers a kernel can start, up to 700, when the judge counts none of them."""

import contextlib

from grader.course.config import load_assignment
from grader.course.stubs import read_stubs
from grader.result import Cell
from grader.sandbox import process
from grader.sandbox.launcher import Launcher
from grader.sandbox.notebook_run import NotebookRun

FORKS = """
import os, posix, time
def count():
    for started in range(700):
        try:
            posix.fork() or (time.sleep(30), os._exit(0))
        except BlockingIOError:
            break
    return started
raise ValueError(count())
"""

process.INSPECTION_SECONDS = float("inf")
assignment = load_assignment(None, "toy")
assignment.limits.top_level_seconds = 60
with contextlib.closing(Launcher(assignment)) as launcher:
    launcher.wait_until_warm()
    run = NotebookRun(assignment, read_stubs(assignment), [Cell(label="cell", source=FORKS)])
    with run.kernel(launcher, {}, 60):
        print(run.notes[0].split()[-1])
