"""The Dockerfile's entry point, run directly."""

import json
import re
import sys

import pytest
from platform_support import BIN, SUBMISSIONS, run
from support import REPO

from grader.course.config import load_assignment
from grader.release.bundle import write_release
from grader.release.course_copy import private_copy

pytestmark = pytest.mark.skipif(sys.platform != "linux", reason="the container is Linux")
GRADE = ["grade", "bpe", "submissions", "--out", "results"]


@pytest.fixture
def docker_run(tmp_path):
    """Each call has a container of its own, with `tmp_path / "mount"` mounted."""
    dockerfile = (REPO / "Dockerfile").read_text(encoding="utf-8")
    program, *entry_point, _, _ = json.loads(re.search(r"ENTRYPOINT (.*)", dockerfile)[1])
    mount, copy = tmp_path / "mount", tmp_path / "copy"

    def docker_run(*arguments):
        ended = run(BIN / program, *entry_point, mount, copy, *arguments)
        run("rm", "-rf", copy)
        return ended

    return docker_run


def test_results_come_back_and_go_in_again_with_the_decisions(docker_run, tmp_path):
    mount = tmp_path / "mount"
    work = {"submissions/one.ipynb": SUBMISSIONS["right"]}
    write_release(private_copy(load_assignment(REPO, "bpe")) | work, mount)
    inputs = {path: path.stat().st_mtime_ns for path in mount.rglob("*") if path.is_file()}
    first = docker_run(*GRADE)
    assert first.returncode == 0, first.stderr
    assert b"one,graded,100," in (mount / "results/grades.csv").read_bytes()
    assert (mount / "results/students/one/report.html").exists()
    assert (mount / "results").stat().st_mode & 0o077 == 0
    assert (mount / "results/grades.csv").stat().st_mode & 0o077 == 0

    (mount / "results/canvas.csv").write_bytes(b"an earlier export")
    (mount / "decisions/bpe").mkdir(parents=True)
    (mount / "decisions/bpe/marks.csv").write_bytes(b"student,points\none,-3\n")
    assert "Graded 0, unchanged 1" in docker_run(*GRADE).stdout
    assert b"one,graded,97," in (mount / "results/grades.csv").read_bytes()
    assert [path.name for path in mount.glob("results/canvas*")] == ["canvas.csv.outdated"]
    assert inputs == {path: path.stat().st_mtime_ns for path in inputs}


@pytest.mark.parametrize("out", [["--out", "../results"], ["--out=/results"], ["--out", r".\a"]])
def test_a_path_whose_results_would_be_lost_is_refused(out, docker_run, tmp_path):
    (tmp_path / "mount").mkdir()
    ended = docker_run("grade", "bpe", "submissions", *out)
    assert ended.returncode == 2
    assert "cannot reach" in ended.stderr


def test_a_forgotten_mount_is_named(docker_run):
    assert '-v "${PWD}:' in docker_run(*GRADE).stderr


def test_the_exit_code_is_the_commands(docker_run, tmp_path):
    (tmp_path / "mount").mkdir()
    assert docker_run("--help").returncode == 0
    assert docker_run(*GRADE).returncode == 2
