"""Having nbclient run a notebook over the kernel's own socket, in place of ZeroMQ's five."""

import asyncio
import logging
from collections.abc import Iterator
from types import SimpleNamespace
from typing import Any

import nbformat
from nbclient import NotebookClient

from grader.protocol.messages import RunNotebook, Shown
from grader.protocol.wire import WIRE
from grader.result import Output
from grader.sandbox.process import KernelProcess
from grader.submissions.outputs import output_of

_REQUEST = "notebook"  # the id of the only one
_UNHEARD = logging.Logger("unheard", logging.CRITICAL)


def execute(
    kernel: KernelProcess, order: RunNotebook, shown: Iterator[Shown]
) -> list[tuple[int, Output]]:
    """Each output, with its cell. `shown` yields them from the kernel, and ends when that has."""
    source = WIRE.encode(order).decode("latin-1")  # a character for each byte
    cell = nbformat.from_dict({"cell_type": "code", "source": source, "metadata": {}})
    client = NotebookClient(nbformat.from_dict({"cells": [cell]}), record_timing=False)
    client.log, client.iopub_timeout = _UNHEARD, 10**9  # the limits are kept by `shown`
    client.kc = _KernelClient(kernel, shown)  # type: ignore[assignment]
    # `asyncio.run` would turn Ctrl-C into a cancellation, which nbclient takes for a dead kernel.
    with asyncio.Runner() as runner:
        runner.get_loop().set_exception_handler(lambda *_: None)  # of the tasks that are left
        runner.get_loop().run_until_complete(client.async_execute_cell(cell, 0))
    return [(each.metadata.cell, output) for each in cell.outputs if (output := output_of(each))]


class _KernelClient:
    """As much of Jupyter's kernel client as nbclient uses."""

    def __init__(self, kernel: KernelProcess, shown: Iterator[Shown]) -> None:
        self._kernel, self._shown = kernel, shown
        reply = _message("execute_reply", status="ok")  # a statement that fails is only skipped
        self.shell_channel = SimpleNamespace(get_msg=lambda timeout: reply)
        self.iopub_channel = SimpleNamespace(get_msg=lambda timeout: self._next_output())

    def execute(self, code: str, **_: object) -> str:
        self._kernel.send(self._kernel.control, code.encode("latin-1"))
        return _REQUEST

    def _next_output(self) -> dict[str, Any]:
        for cell, kind, content in self._shown:
            return _message("display_data", data={kind: content}, metadata={"cell": cell})
        return _message("status", execution_state="idle")

    def is_alive(self) -> bool:
        return True  # `shown` would have ended


def _message(kind: str, **content: object) -> dict[str, Any]:
    headers = {"header": {"msg_type": kind}, "parent_header": {"msg_id": _REQUEST}}
    return {**headers, "msg_type": kind, "content": content}
