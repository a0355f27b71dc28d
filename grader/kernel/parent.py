"""The warm parent: it pays once for imports and set-up, and forks a kernel on request.

Of the course it is told only what to import, and of a student nothing, so no kernel inherits more.
"""

import contextlib
import gc
import importlib
import json
import os
import select
import shutil
import signal
import socket
import sys
import tempfile
import traceback
from collections.abc import Iterator
from pathlib import Path
from typing import NoReturn

import psutil

from grader.kernel import installation, pools
from grader.kernel.confinement import OPEN_FILES, Confinement
from grader.kernel.jupyter import Kernel, Shell, build_shell
from grader.kernel.server import fix_random_seeds
from grader.protocol.messages import Forked, ForkKernel
from grader.protocol.wire import WIRE, frame
from grader.system import libc
from grader.system.packages import module_names, package_paths

LOOK_SECONDS = 0.1  # between looks at the judge, and for kernels that have ended


def main() -> None:
    """Fork kernels until standard input has a message or closes, then leave nothing behind."""
    settings = json.loads(sys.argv.pop())
    folder, requests = Path(settings["folder"]), socket.socket(fileno=settings["requests"])
    kernels: set[int] = set()
    try:
        pools.install()
        packages = package_paths(settings["packages"])
        for name in module_names(packages):
            parts = [part for part in settings["imports"] if part.startswith(f"{name}.")]
            for module in (name, *parts):
                with contextlib.suppress(Exception):  # only to save time; not each one is a module
                    importlib.import_module(module)
        fix_random_seeds()  # NumPy imports its generators on first use
        shell = build_shell()
        confinement = Confinement(folder, packages, settings["limits"])
        sys.meta_path.insert(0, installation.ImportGate(packages))
        libc.prctl(libc.PR_SET_CHILD_SUBREAPER, 1)
        libc.run_as_batch()
        sys.stdout.reconfigure(errors="replace")  # type: ignore[union-attr]  # so print never fails
        gc.freeze()  # or each kernel's first collection would copy every page
        gc.enable()  # the launcher turned it off, since imports make little garbage
        requests.send(WIRE.encode(confinement.warm))
        for _ in _requests(requests, kernels):
            request, (control,), *_ = socket.recv_fds(requests, 4096, 1)
            if (pid := os.fork()) == 0:
                try:
                    _become_kernel(shell, confinement, control, WIRE.decode(request))
                except (ConnectionError, EOFError):
                    pass  # the judge has gone, as after Ctrl-C
                except Exception:
                    traceback.print_exc()
                    socket.socket(fileno=os.dup(control)).shutdown(socket.SHUT_RDWR)
                finally:
                    os._exit(1)
            kernels.add(pid)
            os.close(control)
    finally:
        _signal(kernels, signal.SIGKILL)
        with contextlib.suppress(ChildProcessError):
            while True:
                os.wait()
        shutil.rmtree(folder, ignore_errors=True)
    os._exit(0)  # the judge is waiting, and tidying the interpreter takes long


def _requests(requests: socket.socket, kernels: set[int]) -> Iterator[None]:
    """Yield when a request waits. Meanwhile clear away dead kernels, and pause with the judge."""
    judge, was_paused = psutil.Process(os.getppid()), False
    while sys.stdin not in (ready := select.select([requests, sys.stdin], [], [], LOOK_SECONDS)[0]):
        with contextlib.suppress(ChildProcessError):
            while ended := os.waitpid(-1, os.WNOHANG)[0]:
                _signal(kernels & {ended}, signal.SIGKILL)
                kernels.discard(ended)
        with contextlib.suppress(psutil.Error):  # after Ctrl-Z, nothing would watch the kernels
            if (is_paused := judge.status() == psutil.STATUS_STOPPED) or was_paused:
                _signal(kernels, signal.SIGSTOP if is_paused else signal.SIGCONT)
            was_paused = is_paused
        if ready:
            yield


def _signal(kernels: set[int], number: int) -> None:
    for pid in kernels:
        for kill in (os.killpg, os.kill):  # a kernel just forked has no group yet
            with contextlib.suppress(OSError):
                kill(pid, number)


def _become_kernel(
    shell: Shell, confinement: Confinement, descriptor: int, order: ForkKernel
) -> NoReturn:
    home, user, confinement.limits = order
    os.setsid()
    os.umask(0o007 if user else 0o077)  # a user of its own has a group of its own
    os.chdir(home)
    os.environ.update(HOME=home, TMPDIR=home)
    tempfile.tempdir = home
    control = socket.socket(fileno=descriptor)
    confinement.enter(Path(home), user)
    control.sendall(frame(WIRE.encode(Forked(os.getpid()))))
    os.closerange(3, descriptor)
    os.closerange(descriptor + 1, OPEN_FILES)
    os.dup2(os.open(os.devnull, os.O_RDONLY), 0)
    Kernel(shell, control).run(confinement.limits)
