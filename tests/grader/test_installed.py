"""The grader, installed afresh away from the checkout, and run by an ordinary user.

Set GRADER_TEST_PYTHON to try another Python than this one.
"""

import json
import os
import re
import shutil
import subprocess
import sys
import tempfile
import tomllib
from pathlib import Path
from urllib.request import urlopen

import pytest
from as_ordinary_user import NOBODY
from support import REPO
from toy import results_in

pytestmark = [pytest.mark.slow, pytest.mark.skipif(sys.platform != "linux", reason="confines")]

IS_ROOT = os.geteuid() == 0
AS_USER = [sys.executable, Path(__file__).with_name("as_ordinary_user.py")] if IS_ROOT else []


def run(*command, cwd=None):
    environment = os.environ | ({"HOME": str(cwd)} if cwd else {})
    finished = subprocess.run(command, cwd=cwd, env=environment, capture_output=True, text=True)
    assert finished.returncode == 0, finished.stdout + finished.stderr
    return finished


def oldest_dependencies():
    project = tomllib.loads((REPO / "pyproject.toml").read_text(encoding="utf-8"))["project"]
    return [re.sub(r">=([^,;]+)[^;]*", r"==\1", it) for it in project["dependencies"]]


@pytest.mark.parametrize("source", ["wheel", "git", "oldest dependencies"])
def test_it_grades_this_course_and_a_new_one(source):
    if source == "oldest dependencies" and "GRADER_TEST_PYTHON" in os.environ:
        pytest.skip("old packages have no wheels for a new Python")
    with tempfile.TemporaryDirectory(dir="/tmp") as name:
        home = Path(name)
        run(os.environ.get("GRADER_TEST_PYTHON", sys.executable), "-m", "venv", home / "venv")
        pip = home / "venv/bin/pip"
        if source == "git":
            run(pip, "install", f"git+{REPO.as_uri()}")
        else:
            run(pip, "wheel", "--no-deps", "--wheel-dir", home, REPO)
            pins = oldest_dependencies() if source != "wheel" else []
            run(pip, "install", *home.glob("*.whl"), *pins)
        for part in ("exercises", "solutions", "tests/visible", "tests/hidden", "examples"):
            shutil.copytree(REPO / part, home / "course" / part)
        shutil.copy(REPO / "course.toml", home / "course")
        if IS_ROOT:
            run("chown", "-R", f"{NOBODY}:{NOBODY}", home)

        grader = [*AS_USER, home / "venv/bin/grader"]
        graded = run(*grader, "grade", "bpe", "examples/class", "--out", "out", cwd=home / "course")
        scores = {name: it["score"] for name, it in results_in(home / "course/out").items()}
        assert graded.stderr == ""
        assert scores["right"] == scores["untidy_but_right"] == 100
        assert scores["equals_everything"] == 0 < scores["longest_match"] < 100
        run(*grader, "init", "new", cwd=home)
        run(*grader, "verify", cwd=home / "new")
        run(*grader, "grade", "weather", "examples/attempt.py", "--out", "out", cwd=home / "new")
        assert results_in(home / "new/out")["attempt"]["score"] > 0

        mark = [*grader, "mark", "out", "--no-browser", "--marker", "ta"]
        with subprocess.Popen(mark, cwd=home / "new", stdout=subprocess.PIPE, text=True) as server:
            try:
                address = server.stdout.readline().split()[-1]
                assert b"Next unmarked" in urlopen(address).read()
                view = json.load(urlopen(f"{address}act", b"{}"))
                assert "<math" in view["html"]["paper"]
                full_marks = {"do": "all", "pile": view["pile"], "paper": view["paper"]}
                urlopen(f"{address}act", json.dumps(full_marks).encode())
            finally:
                server.terminate()
            server.communicate()
        assert "attempt,graded,20,25" in (home / "new/out/grades.csv").read_text("utf-8")
