"""The ipykernel in which a notebook runs."""

import asyncio
import json
import logging
import os
import socket
import sys
from collections.abc import Callable
from typing import Any, NoReturn

import tornado.platform.asyncio  # noqa: F401  # or each fork would import it
import zmq
from ipykernel.ipkernel import IPythonKernel
from ipykernel.zmqshell import ZMQInteractiveShell
from jupyter_client.session import Session
from traitlets import Type
from traitlets.config import Config
from zmq.eventloop.zmqstream import ZMQStream

from grader.kernel.runner import Runner
from grader.kernel.server import fix_random_seeds, fork_servers
from grader.protocol.callee import Callee
from grader.protocol.wire import frame, pack


class Shell(ZMQInteractiveShell):
    """IPython, with magics, but with no terminal and no way out."""

    def ask_exit(self) -> NoReturn:
        raise SystemExit

    def system_piped(self, *_: object, **__: object) -> NoReturn:
        raise PermissionError("shell commands and installs are not run while grading")

    system = getoutput = system_piped


class Kernel(IPythonKernel):
    """Runs a whole notebook in one request, which costs less than half of a request a cell."""

    shell_class = Type(Shell)
    tell: Callable[..., None]
    finished: asyncio.Future[Runner]

    async def do_execute(self, code: str, *_: Any, **__: Any) -> dict[str, Any]:
        """Run the cells that `code` lists, as JSON."""
        assert self.shell is not None
        order = json.loads(code)
        order["avoid"] = {tuple(place): seconds for place, seconds in order["avoid"]}
        translate = self.shell.input_transformer_manager.transform_cell
        runner = Runner(**order, tell=self.tell, translate=translate)
        fix_random_seeds()
        os.dup2(1, 2)  # until now, the kernel's own errors went to the judge's terminal
        await runner.run_all()
        self.finished.set_result(runner)
        return {"status": "ok", "execution_count": 1, "payload": [], "user_expressions": {}}


def build_kernel() -> Kernel:
    """A kernel with no sockets or threads yet, so that it can be forked."""
    sys.modules["debugpy"] = None  # type: ignore[assignment]  # makes its slow import fail
    quick = {"_execute_sleep": 0.0, "_darwin_app_nap": False}  # the second is unsafe to fork
    config = Config({"HistoryManager": {"enabled": False}, "Kernel": quick})
    # Messages are not signed: the sockets lie in a private folder, and the judge believes none.
    session = Session(key=b"", check_pid=False)  # it is made here, and used in a fork
    kernel = Kernel(config=config, session=session, log=logging.Logger("kernel", "ERROR"))
    assert kernel.shell is not None
    kernel.shell.display_pub.publish = lambda *_, **__: None  # nobody is watching
    kernel.shell.transform_cell("%time pass")  # fills caches that every fork would otherwise fill
    return kernel


def run_kernel(kernel: Kernel, control: socket.socket, shell: int, iopub: int) -> NoReturn:
    """Run the notebook that arrives on these listening sockets, then serve calls."""
    context = zmq.Context()

    def listen(kind: int, descriptor: int) -> "zmq.Socket[bytes]":
        channel = context.socket(kind)
        channel.setsockopt(zmq.USE_FD, descriptor)
        channel.bind(f"ipc://{descriptor}")
        return channel

    async def run_notebook() -> Runner:
        kernel.finished = asyncio.get_running_loop().create_future()
        kernel.iopub_socket = listen(zmq.PUB, iopub)
        kernel.shell_stream = ZMQStream(listen(zmq.ROUTER, shell))
        kernel.start()
        return await kernel.finished

    kernel.tell = lambda *event: control.sendall(frame(pack(list(event))))
    sys.path.insert(0, os.environ["HOME"])
    runner = asyncio.new_event_loop().run_until_complete(run_notebook())
    kernel.tell("done")
    labels = {label for label, _, _ in runner.cells}
    fork_servers(control, Callee(runner.answers, list(runner.namespaces.values()), labels))
