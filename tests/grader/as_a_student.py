"""Reads notebooks' cells as JSON, runs each in IPython, and prints what its `check()` says."""

import contextlib
import io
import json
import os
import signal
import sys
import tempfile

from IPython.core.interactiveshell import InteractiveShell
from traitlets.config import Config

PATIENCE = 0.5  # CPU seconds, after which the student presses the stop button


def run(shell, cell):
    with contextlib.redirect_stdout(io.StringIO()) as printed:
        shell.run_cell(cell, store_history=True)
    return printed.getvalue()


set_up, notebooks = json.load(sys.stdin)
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
                signal.setitimer(signal.ITIMER_PROF, PATIENCE)
                run(shell, cell)
                signal.setitimer(signal.ITIMER_PROF, 0)
            print(json.dumps([name, run(shell, "check()\ncheck('decode')")]), flush=True)
        os._exit(0)
    os.wait()
