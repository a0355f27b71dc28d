"""A course's tests under plain `pytest`: on the reference or, in a student's copy, on their work.

Every run of pytest loads this file, also in projects that have a `grader` module of their own. So
it is installed outside our package, as `pytest_bpe_grader`, and imports us only in our courses.
"""

import os
import re
from pathlib import Path

import pytest


def pytest_configure(config: pytest.Config) -> None:
    for folder in (config.rootpath, *config.rootpath.parents):
        if _is_our_course(folder):
            from grader.judge.plain_pytest import PlainPytest

            config.pluginmanager.register(PlainPytest(config, folder))
            return


def _is_our_course(folder: Path) -> bool:
    """Two of three signs are enough, so a course with a typo or broken TOML gets our error."""
    settings, visible = folder / "course.toml", folder / "tests" / "visible"
    if not (os.access(settings, os.R_OK) and settings.is_file() and visible.is_dir()):
        return False
    text = settings.read_bytes().replace(b"\0", b"")  # UTF-16 pads each ASCII letter with a zero
    has_exercise_table = bool(re.search(rb"assignments\.\S+\.exercises\b", text))
    has_defines_key = bool(re.search(rb"\bdefines\W*=", text))
    has_stub_with_test = any(
        (visible / stub.parent.name / f"test_{stub.name}").is_file()
        for stub in folder.glob("exercises/*/*.py")
    )
    return has_exercise_table + has_defines_key + has_stub_with_test >= 2
