"""Starting the warm parent, and having it fork kernels."""

import json
import os
import site
import socket
import subprocess
import sys
import tempfile
from importlib.metadata import PackageNotFoundError, distribution
from pathlib import Path

import grader
from grader.course.config import Assignment, Limits
from grader.errors import UserError
from grader.protocol.messages import ForkKernel, Warm
from grader.protocol.wire import WIRE


class Launcher:
    """The judge's end of one warm parent. The judge's forks share it."""

    def __init__(self, assignment: Assignment) -> None:
        """Returns at once, so that the parent warms up while the judge collects its tests."""
        for package in assignment.packages:
            try:
                distribution(package)
            except PackageNotFoundError as error:
                raise UserError(
                    f"{assignment.root / 'course.toml'}: {assignment.name} needs the package "
                    f"{package}. Install it beside the grader: python -m pip install {package}"
                ) from error
        # Not TMPDIR, which may be closed to a kernel that has a user of its own.
        self.folder = Path(tempfile.mkdtemp(prefix="grader-", dir="/tmp")).resolve()
        self.folder.chmod(0o711)  # a kernel with a user of its own passes through to its home
        self._requests, theirs = socket.socketpair(type=socket.SOCK_DGRAM)
        settings = {
            "folder": str(self.folder),
            "requests": theirs.fileno(),
            "packages": assignment.packages,
            "imports": sorted(assignment.notebooks.imports()) if assignment.source else [],
            "limits": assignment.limits.model_dump(),
        }
        # Import this copy of the engine, but nothing else from its folder, which may be a course.
        start = (
            "import sys; sys.path.insert(0, sys.argv.pop(1)); import grader; del sys.path[0]; "
            "import gc; gc.disable(); from grader.kernel.parent import main; main()"
        )
        engine = Path(grader.__file__).parents[1]
        with theirs:
            self._process = subprocess.Popen(
                [sys.executable, "-P", "-c", start, engine, json.dumps(settings)],
                env=self._environment(),
                cwd=self.folder,
                stdin=subprocess.PIPE,
                stdout=subprocess.DEVNULL,
                pass_fds=[theirs.fileno()],
                start_new_session=True,  # so that it outlives a killed judge, and tidies up
            )

    def _environment(self) -> dict[str, str]:
        """All that a kernel finds in its environment."""
        one_thread = ("OMP_NUM_THREADS", "OPENBLAS_NUM_THREADS", "MKL_NUM_THREADS")
        machine = ("LD_LIBRARY_PATH", "OPENBLAS_CORETYPE")
        return {
            "HOME": str(self.folder),
            "IPYTHONDIR": str(self.folder),
            "PATH": os.defpath,
            "PYTHONBREAKPOINT": "0",
            "PYTHONHASHSEED": "0",
            "PYTHONUSERBASE": site.getuserbase(),
            "PYTHONUTF8": "1",
            "MALLOC_ARENA_MAX": "1",  # or each thread takes 64 MB of the memory limit
            "JOBLIB_MULTIPROCESSING": "0",  # scikit-learn's `n_jobs` then means one
            "MPLBACKEND": "module://grader.kernel.figures",
            **dict.fromkeys(one_thread, "1"),
            **{name: os.environ[name] for name in machine if name in os.environ},
        }

    def wait_until_warm(self) -> None:
        """Afterwards, `warm` says how this machine confines kernels."""
        self._requests.settimeout(0.1)
        while self._process.poll() is None:
            try:
                self.warm: Warm = WIRE.decode(self._requests.recv(2048))
            except TimeoutError:
                continue
            self._requests.settimeout(None)
            return
        raise UserError("The kernel did not start. Its error is above.")

    def fork_kernel(
        self, home: Path, user: int | None, limits: Limits, control: socket.socket
    ) -> None:
        """Have a kernel started. It reports on `control`."""
        request = WIRE.encode(ForkKernel(str(home), user, limits.model_dump()))
        socket.send_fds(self._requests, [request], [control.fileno()])

    def close(self) -> None:
        """End the parent, and with it every kernel."""
        self._process.communicate(b"end")  # closing alone is not seen while a fork has the pipe
        self._requests.close()  # only now: a parent that is still warming up will write to it
