"""The container's entry point: runs `grader` on a copy of the mounted folder.

Neither Landlock nor file permissions can be relied on in a folder shared with macOS or Windows.
"""

import contextlib
import os
import shutil
import signal
import subprocess
import sys
from pathlib import Path

from grader.errors import UserError

NOT_COPIED = {".git", ".venv"}


def run(mount: Path, copy_at: str, *arguments: str) -> int:
    """Run a command in a copy, then bring back what it changed. Returns its exit code."""
    copy = Path(copy_at)
    if not mount.is_dir():
        raise UserError(f'Nothing is mounted. Give docker run: -v "${{PWD}}:{mount}"')
    for argument in arguments:
        name = argument.partition("=")[2] if argument.startswith("--") else argument
        if "\\" in name or not (copy / name).resolve().is_relative_to(copy.resolve()):
            raise UserError(
                f"The container cannot reach {name}. Name a path inside the mounted folder, "
                "relative to it, with / between folders."
            )
    copy.mkdir(mode=0o700)
    inputs = [path for path in mount.iterdir() if path.name not in NOT_COPIED]
    # Unlike shutil, cp keeps hard links, which the grader must see in order to refuse them.
    cp = ["cp", "--recursive", "--preserve=links,timestamps"]
    if inputs and subprocess.run([*cp, *inputs, copy]).returncode:
        raise UserError("Some of the mounted folder could not be copied, so nothing was run.")
    before = _stamps(copy)
    with subprocess.Popen([sys.executable, "-P", "-m", "grader", *arguments], cwd=copy) as grader:
        for stop in (signal.SIGINT, signal.SIGTERM):  # finished work still comes back
            signal.signal(stop, lambda *_: grader.send_signal(signal.SIGINT))
    after = _stamps(copy)
    failures: list[str] = []
    for path in after | before:  # what was removed comes last, after any copy under a new name
        target = mount / path.relative_to(copy)
        try:
            if path in after and before.get(path) != after[path]:
                _bring_back(path, target, mount.stat())
            elif path not in after and target.is_file() and not failures:
                target.unlink()
        except OSError as error:  # a grades.csv that is open in Excel must not cost the rest
            failures.append(f"{path.relative_to(copy)} ({error.strerror})")
    if failures:
        raise UserError(f"Could not write {', '.join(failures[:3])}. Fix that, and run again.")
    return grader.returncode


def _stamps(folder: Path) -> dict[Path, tuple[int, int]]:
    """Each file's mode and time. A folder is listed before its files, always with the time 0."""
    paths = sorted(path for path in folder.rglob("*") if "__pycache__" not in path.parts)
    return {
        path: (path.lstat().st_mode, 0 if path.is_dir() else path.lstat().st_mtime_ns)
        for path in paths
    }


def _bring_back(source: Path, target: Path, owner: os.stat_result) -> None:
    if source.is_dir():
        target.mkdir(mode=source.stat().st_mode, exist_ok=True)
    else:
        shutil.copyfile(source, target)
    with contextlib.suppress(OSError):  # needed on Linux, where the file would be root's
        os.chown(target, owner.st_uid, owner.st_gid)
    with contextlib.suppress(OSError):  # a folder shared with Windows has no modes
        shutil.copymode(source, target)
