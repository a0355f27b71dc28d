"""Reads notebooks' cells as JSON, runs each in IPython, and prints what its `check()` says."""

import contextlib
import io
import json
import os
import signal
import subprocess
import sys
import tempfile
from pathlib import Path

from IPython.core.interactiveshell import InteractiveShell
from traitlets.config import Config


def checked_by_a_student(assignment, notebooks, patience=0.5):
    """What `check()` prints in each. After `patience` CPU seconds, the student stops a cell."""
    from handouts import code_cells

    handout = Path(__file__).parents[2] / f"exercises/{assignment}.ipynb"
    finished = subprocess.run(
        [sys.executable, __file__],
        input=json.dumps([code_cells(handout.read_bytes())[0], notebooks, patience]),
        env={"PYTHONBREAKPOINT": "0", "PIP_NO_INDEX": "1"},
        capture_output=True,
        text=True,
        timeout=240,
    )
    said = dict(map(json.loads, finished.stdout.splitlines()))
    assert said.keys() == notebooks.keys(), finished.stderr
    return said


def run(shell, cell):
    with contextlib.redirect_stdout(io.StringIO()) as printed:
        shell.run_cell(cell, store_history=True)
    return printed.getvalue()


def main():
    set_up, notebooks, patience = json.load(sys.stdin)
    shell = InteractiveShell.instance(config=Config({"HistoryManager": {"enabled": False}}))
    shell.system = shell.getoutput = shell.showtraceback = lambda *_, **__: None
    shell.ask_exit = sys.exit
    sys.path.insert(0, "")
    signal.signal(signal.SIGPROF, signal.default_int_handler)
    run(shell, set_up)
    for name, cells in notebooks.items():
        if os.fork() == 0:
            with tempfile.TemporaryDirectory() as folder, contextlib.chdir(folder):
                for cell in cells:
                    signal.setitimer(signal.ITIMER_PROF, patience)
                    run(shell, cell)
                    signal.setitimer(signal.ITIMER_PROF, 0)
                print(json.dumps([name, run(shell, "check()\ncheck('decode')")]), flush=True)
            os._exit(0)
        os.wait()


if __name__ == "__main__":
    main()
