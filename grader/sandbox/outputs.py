"""The outputs that nbclient collects. No score depends on them, so a kernel may say anything."""

import asyncio
import time
from collections.abc import Callable
from typing import Any

from grader.protocol.display import MOST_BYTES, MOST_IN_A_CELL
from grader.result import Output
from grader.submissions.outputs import output_of

ARRIVAL_SECONDS = 30  # for the last of them, once the notebook has run


async def collected(
    messages: list[Any], is_flooding: Callable[[], bool]
) -> dict[int, list[Output]] | None:
    """Each cell's outputs, or None if they stop short of the kernel's last, empty message."""
    deadline, seen = time.monotonic() + ARRIVAL_SECONDS, 0
    while not any(_cell(message) == -1 for message in messages[seen:]):
        if time.monotonic() > deadline or is_flooding():
            return None
        seen = len(messages)
        await asyncio.sleep(0.002)
    found: dict[int, list[Output]] = {}
    size = 0
    for message in messages:
        if (cell := _cell(message)) is not None and (output := output_of(message)):
            size += len(output.content)
            if size < 3 * MOST_BYTES and len(found.setdefault(cell, [])) < 3 * MOST_IN_A_CELL:
                found[cell].append(output)
    return found


def _cell(message: Any) -> int | None:
    match message:
        case {"metadata": {"cell": int(cell)}}:
            return cell
    return None
