"""The ipykernel in which a notebook runs."""

import asyncio
import logging
import os
import socket
import sys
from collections.abc import Callable
from functools import partial
from types import FrameType
from typing import Any, NoReturn

import tornado.platform.asyncio  # noqa: F401  # or each fork would import it
import zmq
from ipykernel.ipkernel import IPythonKernel
from ipykernel.zmqshell import ZMQInteractiveShell
from jupyter_client.session import Session
from traitlets import Type
from traitlets.config import Config
from zmq.eventloop.zmqstream import ZMQStream

from grader.kernel import quotas
from grader.kernel.cell_tests import CellTests, stand_in_for_otter
from grader.kernel.outputs import Outputs
from grader.kernel.runner import Runner
from grader.kernel.server import fix_random_seeds, has_workers, serve
from grader.protocol.callee import Callee
from grader.protocol.display import Bundle
from grader.protocol.messages import RUN_CELL, Done, Paused
from grader.protocol.wire import WIRE, frame


class Shell(ZMQInteractiveShell):
    """IPython, with magics, but with no shell commands. `exit()` ends only its statement."""

    def ask_exit(self) -> NoReturn:
        raise SystemExit

    def system_piped(self, *_: object, **__: object) -> NoReturn:
        raise PermissionError("shell commands and installs are not run while grading")

    system = getoutput = system_piped

    def enable_matplotlib(self, gui: str | None = None) -> tuple[None, str]:
        """`%matplotlib` has nothing to do: `figures` is the backend in any case."""
        return None, "inline"


class Kernel(IPythonKernel):
    """Runs a whole notebook in one request. A request for each cell would cost twice as much."""

    shell_class = Type(Shell)
    tell: Callable[..., None]
    pause: Callable[[Runner, int], bool]
    finished: asyncio.Future[Runner]

    async def do_execute(self, code: str, *_: Any, **__: Any) -> dict[str, Any]:
        """Run a notebook. `code` is a `RunNotebook` message, with a character for each byte."""
        assert self.shell is not None
        translate = self.shell.input_transformer_manager.transform_cell
        runner = Runner(WIRE.decode(code.encode("latin-1")), self.tell, translate)
        fix_random_seeds()
        if runner.order.pauses:
            stand_in_for_otter()
        if runner.order.keeps_outputs:
            self.iopub_socket.recv()  # nbclient's subscription: what is sent before it is lost
            runner.outputs = Outputs(self.shell, self._publish, runner.order.answers)
        os.dup2(1, 2)  # until now, the kernel's own errors went to the judge's terminal
        await runner.run_all(self.pause)
        self.finished.set_result(runner)
        return {"status": "ok", "execution_count": 1, "payload": [], "user_expressions": {}}

    def _publish_execute_input(self, *_: object) -> None:
        """Jupyter would echo the whole notebook to the judge, which has no use for it."""

    def _publish(self, cell: int, bundle: Bundle) -> None:
        content = {"data": bundle, "metadata": {"cell": cell}}
        self.send_response(self.iopub_socket, "display_data", content)


def build_kernel() -> Kernel:
    """A kernel with no sockets or threads yet, so that it can be forked."""
    quick = {"_execute_sleep": 0.0, "_darwin_app_nap": False}  # App Nap is unsafe in a fork
    config = Config({"HistoryManager": {"enabled": False}, "Kernel": quick})
    # Messages are not signed: the sockets lie in a private folder, and the judge believes none.
    session = Session(key=b"", check_pid=False)  # it is made here, and used in a fork
    kernel = Kernel(config=config, session=session, log=logging.Logger("kernel", "ERROR"))
    assert kernel.shell is not None
    kernel.shell.display_pub.publish = lambda *_, **__: None  # unless `Outputs` takes over
    kernel.shell.transform_cell("%time pass")  # fills caches that every fork would otherwise fill
    return kernel


def run_kernel(
    kernel: Kernel, limits: dict[str, Any], control: socket.socket, shell: int, iopub: int
) -> NoReturn:
    """Run the notebook that arrives on these listening sockets, then serve calls."""
    context = zmq.Context()

    def listen(kind: int, descriptor: int) -> "zmq.Socket[bytes]":
        channel = context.socket(kind)
        channel.setsockopt(zmq.USE_FD, descriptor)
        channel.setsockopt(zmq.SNDHWM, 0)  # no output is dropped while nbclient is busy
        channel.bind(f"ipc://{descriptor}")
        return channel

    async def run_notebook() -> Runner:
        kernel.finished = asyncio.get_running_loop().create_future()
        kernel.iopub_socket = listen(zmq.XPUB, iopub)
        kernel.shell_stream = ZMQStream(listen(zmq.ROUTER, shell))
        kernel.control_stream = ZMQStream(context.socket(zmq.ROUTER))  # ipykernel 6 needs one
        kernel.start()
        return await kernel.finished

    def tell(message: Any) -> None:
        if os.getpid() != pid:  # a student's fork has reached the end of its statement
            os._exit(0)
        control.sendall(frame(WIRE.encode(message)))

    kernel.tell, pid, home = tell, os.getpid(), os.environ["HOME"]
    quotas.limit_files(home, limits["files"])
    quotas.limit_threads(limits["threads"])
    kernel.pause = partial(_pause, control)
    sys.path.insert(0, home)
    runner = asyncio.new_event_loop().run_until_complete(run_notebook())
    kernel.tell(Done(runner.answers.changed_since_check(), has_workers()))
    _serve(control, runner)
    os._exit(0)


def _pause(control: socket.socket, runner: Runner, cell: int) -> bool:
    """Let the judge run tests on forks of the notebook so far. Returns whether to run the cell."""
    runner.tell(Paused(cell, has_workers()))
    return _serve(control, runner) == RUN_CELL


def _serve(control: socket.socket, runner: Runner) -> bytes:
    labels, home = {label for label, _, _ in runner.order.cells}, os.environ["HOME"]

    def locate(frame: FrameType) -> str | None:
        file = frame.f_code.co_filename
        return file.removeprefix(f"{home}/") if file in labels or file.startswith(home) else None

    namespaces = list(runner.answers.namespaces.values())
    callee = Callee(WIRE, runner.answers.found, namespaces, locate)
    if runner.order.pauses:
        callee.answers = {"test": CellTests(callee.trace).run}
    return serve(control, callee, runner.answers.checked)
