"""The IPython kernel in which a notebook runs. It has one socket, to the judge."""

import asyncio
import os
import socket
import sys
from types import FrameType
from typing import Any, NoReturn

from IPython.core.interactiveshell import InteractiveShell
from traitlets.config import Config

from grader.kernel import quotas
from grader.kernel.cell_tests import CellTests, stand_in_for_otter
from grader.kernel.outputs import Outputs
from grader.kernel.runner import Runner
from grader.kernel.server import fix_random_seeds, has_workers, serve
from grader.protocol.callee import Callee
from grader.protocol.messages import RUN_CELL, Done, Paused
from grader.protocol.wire import WIRE, frame, read_frame

_FOR_THE_BROWSER = ("autosave", "clear", "connect_info")  # magics that Jupyter adds to IPython's


class Shell(InteractiveShell):
    """IPython, with magics, but with no shell commands. `exit()` ends only its statement."""

    kernel: "Kernel"  # libraries look for this, to tell a notebook from a terminal

    def ask_exit(self) -> NoReturn:
        raise SystemExit

    def system_piped(self, *_: object, **__: object) -> NoReturn:
        raise PermissionError("shell commands and installs are not run while grading")

    system = system_raw = getoutput = system_piped

    def enable_matplotlib(self, gui: str | None = None) -> tuple[None, str]:
        """`%matplotlib` has nothing to do: `figures` is the backend in any case."""
        return None, "inline"


def build_shell() -> Shell:
    """A shell with no threads or open files, so that it can be forked."""
    # Libraries look for the second too.
    config = Config({"HistoryManager": {"enabled": False}, "IPKernelApp": {"name": "grader"}})
    shell = Shell.instance(config=config, display_page=True)
    shell.display_pub.publish = lambda *_, **__: None  # type: ignore[method-assign]  # see `Outputs`
    shell.db = {}  # `%cd` writes here, and may not to the usual folder
    for magic in _FOR_THE_BROWSER:
        shell.register_magic_function(lambda _: None, "line", magic)
    shell.transform_cell("%time pass")  # fills caches that every fork would otherwise fill
    return shell


class Kernel:
    """Runs a whole notebook in one request. A request for each cell would cost twice as much."""

    def __init__(self, shell: Shell, control: socket.socket) -> None:
        self._shell, self._control, self._pid = shell, control, os.getpid()
        self._home = os.environ["HOME"]
        shell.kernel = self

    def run(self, limits: dict[str, Any]) -> NoReturn:
        """Run the notebook that nbclient sends, then serve calls."""
        quotas.limit_files(self._home, limits["files"])
        quotas.limit_threads(limits["threads"])
        sys.path.insert(0, self._home)
        fix_random_seeds()
        order = WIRE.decode(read_frame(self._control))
        runner = Runner(order, self.tell, self._shell.input_transformer_manager.transform_cell)
        if order.pauses:
            stand_in_for_otter()
        if order.keeps_outputs:
            runner.outputs = Outputs(self._shell, self.tell, order.answers)
        os.dup2(1, 2)  # until now, the kernel's own errors went to the judge's terminal
        asyncio.new_event_loop().run_until_complete(runner.run_all(self._pause))
        self.tell(Done(runner.answers.changed_since_check(), has_workers()))
        self._serve(runner)
        os._exit(0)

    def tell(self, message: Any) -> None:
        if os.getpid() != self._pid:  # a student's fork has reached the end of its statement
            os._exit(0)
        self._control.sendall(frame(WIRE.encode(message)))

    def _pause(self, runner: Runner, cell: int) -> bool:
        """Let the judge run tests on the notebook so far. Returns whether to run the cell."""
        self.tell(Paused(cell, has_workers()))
        return self._serve(runner) == RUN_CELL

    def _serve(self, runner: Runner) -> bytes:
        labels, home = {label for label, _, _ in runner.order.cells}, self._home

        def locate(frame: FrameType) -> str | None:
            file = frame.f_code.co_filename
            is_own = file in labels or file.startswith(home)
            return file.removeprefix(f"{home}/") if is_own else None

        namespaces = list(runner.answers.namespaces.values())
        callee = Callee(WIRE, runner.answers.found, namespaces, locate)
        if runner.order.pauses:
            callee.answers = {"test": CellTests(callee.trace).run}
        return serve(self._control, callee, runner.answers.checked)
