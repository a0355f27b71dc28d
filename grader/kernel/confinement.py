"""Confining a new kernel, before it runs anything of a student's."""

import contextlib
import ctypes
import os
import resource
import struct
import sys
from pathlib import Path
from typing import Any

import psutil

from grader.kernel import installation
from grader.system import libc, syscalls

MB = 2**20
OPEN_FILES = 128
HANDOVER = 200  # a descriptor above the limit: once closed, it cannot be had again


class Confinement:
    """The strongest confinement that this machine offers, prepared once in the warm parent."""

    def __init__(self, folder: Path, packages: set[Path], limits: dict[str, Any]) -> None:
        self.limits = limits
        roots = installation.library_roots()
        self.installed = {*roots, *installation.site_folders()}
        self.problem = ""  # why kernels cannot be confined here
        self.program = b""
        self.notified: dict[int, str] = {}
        self.shared_rules = None
        readable = {*installation.without_packages(roots), *installation.kernel_paths(), *packages}
        if sys.platform != "linux":
            self.problem = "only Linux can confine a kernel"
            return
        try:
            self.program = syscalls.compile_filter(HANDOVER)
            self.notified = syscalls.notified()
        except RuntimeError:
            self.problem = "libseccomp is not installed"
        # Other runs' folders are out of reach; each kernel's own rules narrow this one down.
        with contextlib.suppress(OSError, ValueError):
            self.shared_rules = self._rules(readable, folder)
        if self.needs_own_user:
            installation.mirror_for_other_users(readable, folder / "python")
        elif not self.shared_rules:
            self.problem = "Landlock is not available, and the grader is not root"

    @property
    def needs_own_user(self) -> bool:
        return sys.platform == "linux" and not self.shared_rules and os.geteuid() == 0

    def enter(self, scratch: Path, user: int | None) -> list[int]:
        """Confine this process. Returns the descriptor for its seccomp requests, if it has one."""
        self._set_limits()
        if self.shared_rules:
            # Two layers, so that the long list is built once: a path must be allowed by both.
            own_rules = self._rules(self.installed, scratch)
            own_rules.apply()
            self.shared_rules.apply()
        if user is not None:
            os.setgroups([])
            os.setgid(user)
            os.setuid(user)
        if sys.platform == "linux":
            version_3, no_capabilities = struct.pack("Ii", 0x20080522, 0), bytes(24)
            libc.call("capset", version_3, no_capabilities)
        if self.program:
            with contextlib.suppress(OSError):  # the judge sees that no descriptor came
                return [syscalls.load_filter(self.program)]
        return []

    def _rules(self, readable: set[Path], writable: Path) -> Any:
        from landlock import FSAccess, Ruleset

        ctypes.set_errno(0)  # the binding takes an old errno for a failure
        rules = Ruleset()
        for path in readable:
            listing = FSAccess.READ_DIR if path.is_dir() else 0
            rules.allow(path, rules=FSAccess.READ_FILE | listing)
        # An import lists the folder in which it looks.
        rules.allow(*filter(Path.is_dir, self.installed), rules=FSAccess.READ_DIR)
        rules.allow(os.devnull, rules=FSAccess.READ_FILE | FSAccess.WRITE_FILE)
        rules.allow(writable)
        return rules

    def _set_limits(self) -> None:
        limits = {
            resource.RLIMIT_AS: psutil.Process().memory_info().vms + self.limits["memory_mb"] * MB,
            resource.RLIMIT_CPU: int(self.limits["submission_seconds"]) + 1,
            resource.RLIMIT_FSIZE: self.limits["file_mb"] * MB,
            resource.RLIMIT_NOFILE: OPEN_FILES,
            resource.RLIMIT_CORE: 0,
        }
        for kind, value in limits.items():
            with contextlib.suppress(ValueError):  # the limit is lower already, or macOS has none
                resource.setrlimit(kind, (value, value))
