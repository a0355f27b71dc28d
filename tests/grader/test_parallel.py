"""Right answers that use pools, threads and processes, and right answers that are paused."""

import json
import os
import signal
import subprocess
import sys
import time

import psutil
import pytest
from support import run_grader
from toy import COURSE, RIGHT, TOTAL, results_in, scores, write_course

pytestmark = pytest.mark.skipif(sys.platform != "linux", reason="only Linux confines")

SET_UP = """
    import multiprocessing, multiprocessing.dummy, tempfile
    from concurrent.futures import ProcessPoolExecutor, ThreadPoolExecutor, as_completed
    from multiprocessing.pool import ThreadPool

    def twice(item):
        return 2 * item
"""
POOLS = {
    "pool": "multiprocessing.Pool(64)",
    "spawn": "multiprocessing.get_context('spawn').Pool()",
    "thread_pool": "ThreadPool(3)",
    "dummy": "multiprocessing.dummy.Pool(2)",
    "process_executor": "ProcessPoolExecutor(max_workers=2)",
    "thread_executor": "ThreadPoolExecutor(2)",
}
IN_THE_FUNCTION = """
    def double(items):
        with {} as pool:
            return list(pool.map(twice, items))
"""
AT_TOP_LEVEL = """
    pool = {}
    assert list(pool.map(twice, [1, 2])) == [2, 4]
    double = lambda items: list(pool.map(twice, items))
"""
WORKER = """
    import queue, threading
    tasks, done = queue.Queue(), queue.Queue()
    def work():
        while True:
            done.put([twice(item) for item in tasks.get()])
    threading.Thread(target=work, daemon=True).start()
    def double(items):
        tasks.put(items)
        return done.get()
"""
OTHERS = {
    "every_method": """
        with multiprocessing.Pool(2, initializer=globals().update, initargs=[{'two': 2}]) as pool:
            assert list(pool.imap(twice, [1, 2])) == sorted(pool.imap_unordered(twice, [2, 1]))
            assert pool.starmap(pow, [(2, 3)]) == pool.map_async(twice, [4]).get() == [8]
            assert not pool.apply_async(int, ['x']).successful() and not list(pool.imap(twice, []))
            kept = [1]
            assert pool.apply(list.pop, [kept]) == 1 and kept == [1]
        pool.close(), pool.join()
        with ProcessPoolExecutor() as pool:
            (future,) = as_completed([pool.submit(int, 'x')])
        assert isinstance(future.exception(), ValueError)
        double = lambda items: [two * item for item in items]
    """,
    "process_and_queue": """
        queue = multiprocessing.Queue()
        child = multiprocessing.Process(target=lambda: queue.put(2))
        child.start()
        two = queue.get()
        child.join()
        double = lambda items: [two * item for item in items]
    """,
    "a_worker_thread": WORKER,
    "a_worker_process": WORKER.replace("queue.Queue", "multiprocessing.Queue").replace(
        "threading.Thread", "multiprocessing.Process"
    ),
    "a_temporary_file_in_each_call": """
        def double(items):
            with tempfile.NamedTemporaryFile():
                return [2 * item for item in items]
    """,
}


def test_right_answers_that_work_in_parallel_get_full_marks(tmp_path):
    cells = {f"{name}_inside": IN_THE_FUNCTION.format(pool) for name, pool in POOLS.items()}
    cells |= {f"{name}_on_top": AT_TOP_LEVEL.format(pool) for name, pool in POOLS.items()}
    cells |= OTHERS
    write_course(tmp_path, {f"class/{name}.ipynb": (SET_UP, cells[name], TOTAL) for name in cells})
    run_grader("grade", "toy", "class", "--out", "out", cwd=tmp_path)
    results = results_in(tmp_path / "out").items()
    outcomes = {name: (result["score"], result["notes"]) for name, result in results}
    assert outcomes == {name: (10, []) for name in cells}


@pytest.mark.parametrize("feedback", ["full", "hints"])
def test_a_thread_that_is_left_running_changes_no_other_score(tmp_path, feedback):
    settings = COURSE["course.toml"].replace(
        "limits.files", f'feedback = "{feedback}"\nlimits.files'
    )
    endless = "def total(items):\n    while True: pass"
    squares = "def double(items):\n    return [item * item for item in items]"
    students = {
        "endless_total": (SET_UP, WORKER, endless),
        "unused_thread": (SET_UP, WORKER, squares, TOTAL),
        "wrong_if_large": (SET_UP, WORKER, "twice = lambda n: min(2 * n, 10**4)", TOTAL),
    }
    files = {f"class/{name}.ipynb": cells for name, cells in students.items()}
    write_course(tmp_path, {"course.toml": settings, **files})
    run_grader("grade", "toy", "class", "--out", "out", cwd=tmp_path)
    results = results_in(tmp_path / "out")
    assert {name: list(scores(results[name]).values()) for name in students} == {
        "endless_total": [6, 0],
        "unused_thread": [2, 4],
        "wrong_if_large": [3, 4],
    }
    assert ("424242" in json.dumps(results)) <= (feedback == "full")


def test_joblib_may_ask_for_every_core(tmp_path):
    cell = """
        from joblib import Parallel, delayed
        double = lambda items: Parallel(n_jobs=-1)(delayed(twice)(item) for item in items)
    """
    settings = COURSE["course.toml"].replace("limits.files", 'packages = ["joblib"]\nlimits.files')
    write_course(tmp_path, {"course.toml": settings, "class/one.ipynb": (SET_UP, cell, TOTAL)})
    run_grader("grade", "toy", "class", "--out", "out", cwd=tmp_path)
    assert results_in(tmp_path / "out")["one"]["score"] == 10


@pytest.mark.parametrize("paused", ["the command", "every process", "the kernel"])
def test_a_pause_longer_than_every_limit_costs_nothing(tmp_path, paused):
    settings = COURSE["course.toml"].replace("submission_seconds = 60", "submission_seconds = 2")
    busy = "import time\nopen('started', 'w'); end = time.process_time() + 0.3"
    cells = (busy, "while time.process_time() < end: pass", *RIGHT)
    write_course(tmp_path, {"course.toml": settings, "class/one.ipynb": cells})
    command = [sys.executable, "-P", "-m", "grader", "grade", "toy", "class", "--out", "out"]
    with subprocess.Popen(command, cwd=tmp_path, process_group=0) as grader:
        judge = psutil.Process(grader.pid)
        while not (kernels := list(filter(has_started, family := judge.children(recursive=True)))):
            time.sleep(0.01)
        in_the_group = [member for member in family if os.getpgid(member.pid) == judge.pid]
        chosen = {"the command": [judge, *in_the_group], "every process": [judge, *family]}
        try:
            for process in chosen.get(paused, kernels):
                process.send_signal(signal.SIGSTOP)
            time.sleep(2.5)
            assert kernels[0].status() == psutil.STATUS_STOPPED  # never left running unwatched
        finally:
            for process in chosen.get(paused, kernels):
                process.send_signal(signal.SIGCONT)
    result = results_in(tmp_path / "out")["one"]
    assert (result["score"], result["notes"], result["concerns"]) == (10, [], [])


def has_started(process):
    return os.path.exists(f"/proc/{process.pid}/cwd/started")  # noqa: PTH110
