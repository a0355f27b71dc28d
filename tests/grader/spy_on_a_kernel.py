"""Start a canary kernel, tell a second kernel all about it, and print how each attempt ended."""

import contextlib

from grader.course.config import load_assignment
from grader.course.stubs import read_stubs
from grader.result import Cell
from grader.sandbox.launcher import Launcher
from grader.sandbox.notebook_run import NotebookRun

SPY = """
import os, signal
open('{home}/answer').read()
open('{home}/planted', 'w')
open('/proc/{pid}/cwd/answer').read()
open('/proc/{pid}/mem', 'rb')
open('/proc/{pid}/environ')
open('/proc/{pid}/maps')
open('/proc/{pid}/fd/1')
open('/proc/{pid}/root{home}/answer')
os.kill({pid}, signal.SIGCONT)
"""

assignment = load_assignment(None, "toy")
with contextlib.ExitStack() as stack:
    launcher = stack.enter_context(contextlib.closing(Launcher(assignment)))
    launcher.wait_until_warm()

    def start(source, files):
        run = NotebookRun(assignment, read_stubs(assignment), [Cell(label="cell", source=source)])
        return run, stack.enter_context(run.kernel(launcher, files, 60))

    _, canary = start("pass", {"answer": b"42"})
    spy, _ = start(SPY.format(pid=canary.process.pid, home=canary.scratch.home), {})
    print(*(note.split(": ")[1] for note in spy.notes))
