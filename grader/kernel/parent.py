"""The warm parent: it pays once for imports and set-up, and forks a kernel on request.

It is never told anything of the course or of a student, so no kernel inherits any.
"""

import contextlib
import gc
import importlib
import itertools
import json
import os
import select
import shutil
import signal
import socket
import sys
import tempfile
import traceback
from pathlib import Path
from typing import NoReturn

from grader.kernel import installation
from grader.kernel.confinement import HANDOVER, Confinement
from grader.kernel.jupyter import Kernel, build_kernel, run_kernel
from grader.protocol.messages import Forked, Warm
from grader.protocol.wire import WIRE, frame
from grader.system import libc
from grader.system.packages import package_paths


def main() -> None:
    """Fork kernels until the judge's end of standard input closes, then leave nothing behind."""
    settings = json.loads(sys.argv.pop())
    folder, requests = Path(settings["folder"]), socket.socket(fileno=settings["requests"])
    kernels: set[int] = set()
    try:
        packages = package_paths(settings["packages"])
        for path in sorted(packages):
            with contextlib.suppress(Exception):  # only to save time; not every path is a module
                importlib.import_module(path.name)
        kernel = build_kernel()
        confinement = Confinement(folder, packages, settings["limits"])
        sys.meta_path.insert(0, installation.ImportGate(packages))
        libc.prctl(libc.PR_SET_CHILD_SUBREAPER, 1)
        sys.stdout.reconfigure(errors="replace")  # type: ignore[union-attr]  # so print never fails
        gc.freeze()  # or each kernel's first collection would copy every page
        warm = Warm(confinement.problem, confinement.needs_own_user, confinement.notified)
        requests.send(WIRE.encode(warm))
        while sys.stdin not in select.select([requests, sys.stdin], [], [])[0]:
            request, descriptors, *_ = socket.recv_fds(requests, 4096, 3)
            if (pid := os.fork()) == 0:
                try:
                    _become_kernel(kernel, confinement, descriptors, *WIRE.decode(request))
                except Exception:
                    traceback.print_exc()
                    socket.socket(fileno=os.dup(descriptors[0])).shutdown(socket.SHUT_RDWR)
                finally:
                    os._exit(1)
            kernels.add(pid)
            for descriptor in descriptors:
                os.close(descriptor)
            while ended := os.waitpid(-1, os.WNOHANG)[0] if kernels else 0:
                _end(kernels & {ended})
                kernels.discard(ended)
    finally:
        _end(kernels)
        with contextlib.suppress(ChildProcessError):
            while True:
                os.wait()
        shutil.rmtree(folder, ignore_errors=True)
    os._exit(0)  # the judge is waiting, and tidying the interpreter takes long


def _end(kernels: set[int]) -> None:
    for pid in kernels:
        for kill in (os.killpg, os.kill):  # a kernel just forked has no group yet
            with contextlib.suppress(OSError):
                kill(pid, signal.SIGKILL)


def _become_kernel(
    kernel: Kernel, confinement: Confinement, descriptors: list[int], home: str, user: int | None
) -> NoReturn:
    os.setsid()
    os.umask(0o077)
    os.chdir(home)
    os.environ.update(HOME=home, TMPDIR=home)
    tempfile.tempdir = home
    control = socket.socket(fileno=descriptors[0])
    with socket.socket(fileno=os.dup2(control.fileno(), HANDOVER)) as handover:
        listener = confinement.enter(Path(home), user)
        socket.send_fds(handover, [frame(WIRE.encode(Forked(os.getpid())))], listener)
    # Whoever holds the listener could grant their own requests.
    for below, above in itertools.pairwise([2, *sorted(descriptors), HANDOVER]):
        os.closerange(below + 1, above)
    os.dup2(os.open(os.devnull, os.O_RDONLY), 0)
    run_kernel(kernel, control, *descriptors[1:])
