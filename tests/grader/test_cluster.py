"""Grading on a real Dask scheduler and two workers, all on loopback."""

import json
import subprocess
import sys
import time

import pytest
from support import run_grader
from toy import DOUBLE, RIGHT, TOTAL, results_in, write_course

from grader.cluster.worker import Settings, start_judge

pytest.importorskip("distributed")

LOOPBACK = ["--host", "127.0.0.1", "--no-dashboard", "--dashboard-address", "127.0.0.1:0"]


def wait_for(condition):
    deadline = time.monotonic() + 200
    while not condition():
        assert time.monotonic() < deadline
        time.sleep(0.05)


@pytest.fixture
def start(tmp_path):
    started = []

    def start_process(*arguments, cwd=tmp_path):
        command = [sys.executable, "-m", *map(str, arguments)]
        started.append(subprocess.Popen(command, cwd=cwd, stdout=subprocess.DEVNULL))
        return started[-1]

    yield start_process
    for process in reversed(started):
        process.kill()
        process.wait()


@pytest.mark.skipif(sys.platform != "linux", reason="only Linux confines")
def test_a_worker_killed_midway_loses_nothing(tmp_path, start):
    course = tmp_path / "course"
    files = {
        f"class/{number}.ipynb": (DOUBLE.replace("2", str(number % 3)), TOTAL, f"x = {number}")
        for number in range(24)
    }
    spy = (f"open('{course}/solutions/toy/double.py')", *RIGHT)
    write_course(course, files | {"class/spy.ipynb": spy, "class/empty.ipynb": b""})
    card = tmp_path / "scheduler.json"
    start("distributed.cli.dask_scheduler", *LOOPBACK, "--port", 0, "--scheduler-file", card)
    wait_for(lambda: card.exists() and card.read_text().endswith("}"))
    address = json.loads(card.read_text())["address"]
    worker = ["distributed.cli.dask_worker", address, *LOOPBACK, "--nthreads", 1, "--no-nanny"]
    doomed = start(*worker)

    grade = ["grade", "toy", "class", "--out"]
    run = start("grader", *grade, "cluster", "--scheduler", address, cwd=course)
    start_second_at, kill_first_at = 1, 6
    wait_for(lambda: len(results_in(course / "cluster")) >= start_second_at)
    start(*worker)
    wait_for(lambda: len(results_in(course / "cluster")) >= kill_first_at)
    doomed.kill()
    assert len(results_in(course / "cluster")) < 26
    assert run.wait(timeout=300) == 0

    assert run_grader(*grade, "local", cwd=course).returncode == 0
    results = results_in(course / "cluster")
    assert results == results_in(course / "local")
    assert len(results) == 26
    assert "PermissionError" in results["spy"]["notes"][0]


def test_a_judge_of_another_version_refuses_each_submission_and_ends_with_its_pipe():
    process, pipe = start_judge(Settings("toy", {}, None, "Python 2.7"))
    with process, pipe:
        for student in ("ann", "bo"):
            pipe.send((student, {"large.py": b"#" * 2**22}))
            assert "Install Python 2.7" in str(pipe.recv())
    assert process.returncode == 0
