"""Grading assignments that are written as notebooks, from `init --from` to the platforms."""

import json
import os
import re
import zipfile
from unittest import mock

import pytest
from nbformat.v4 import new_code_cell, new_raw_cell
from sources import (
    SECRET,
    answer,
    case,
    dice,
    filled,
    graded,
    hidden,
    question,
    shapes,
    write_course,
)
from support import notebook, run_grader

from grader.judge.session import open_judge
from grader.release.bundle import zipped
from grader.reports.text import explain
from grader.submissions.files import write_files
from grader.submissions.work import without_the_course

LIMITS = "limits = {top_level_seconds = 2, exercise_seconds = 1}"
AREA, SQUARE, WIDTH, SIDES = "w * h", "area(side, side)", "width.txt", "x = [1, 2, 3]"


def lost(result):
    assert result.status == "graded", result.notes
    losses = {each.name: each.max_score - each.score for each in result.tested}
    return {name: points for name, points in losses.items() if points}


def failure(result, name):
    (exercise,) = (each for each in result.exercises if each.name == name)
    return next(test.failure for test in exercise.tests if not test.passed)


def judge_of(tmp_path_factory, settings=LIMITS, **notebooks):
    assignment = write_course(tmp_path_factory.mktemp("course"), settings, **notebooks)
    with open_judge(assignment) as judge:
        (name,) = assignment.notebooks.notebooks
        yield lambda *changes, files=None: judge.grade(
            "s", files or filled(assignment, name, *changes)
        )


@pytest.fixture(scope="module")
def nbgrader(tmp_path_factory):
    yield from judge_of(tmp_path_factory, shapes=shapes())


@pytest.fixture(scope="module")
def otter(tmp_path_factory):
    yield from judge_of(tmp_path_factory, dice=dice())


@pytest.mark.parametrize(
    ("changes", "losses"),
    [
        ([], {}),
        ([(SQUARE, "def square(side): return side * side")], {"uses": 1}),
        ([(SIDES, "x = [1, 2]")], {"partly": 1}),
        ([("isclose", None), ("sides = [2, 3]", None)], {}),
        ([("isclose", "pass"), (WIDTH, "x = 1")], {"width": 2}),
        ([("UNIT = 10", "UNIT = 0")], {}),
        ([(WIDTH, "import os; os._exit(0)\nwhile True: pass\n1 / 0\nx = 70")], {}),
        (
            [(SQUARE, "def square(side):\n    while True: pass")],
            {"square": 1.5, "uses": 1, "partly": 3},
        ),
        ([(AREA, "pass"), (SIDES, f"{SIDES}\ndef area(w, h): return w * h")], {}),
    ],
    ids=[
        "right",
        "deletes",
        "partial",
        "deleted-tests",
        "edited-test",
        "locked",
        "bad-cell",
        "hang",
        "out-of-order",
    ],
)
def test_nbgrader_s_tests(nbgrader, changes, losses):
    result = nbgrader(*changes)
    assert (lost(result), result.max_score) == (losses, 8.5)


@pytest.mark.parametrize(
    ("changes", "losses"),
    [
        ([], {}),
        ([("2 * n", "def double(n): return n + 2")], {"q1": 2.5}),
        ([("[5, 7]", "x = [5, 8]")], {"q3": 2}),
        ([('check("q2")', None), ('check("q1")', "grader.check_all(); grader.export()")], {}),
    ],
    ids=["right", "wrong", "all-or-nothing", "deleted-checks"],
)
def test_otter_s_tests(otter, changes, losses):
    result = otter(*changes)
    assert (lost(result), result.max_score, result.notes) == (losses, 6, [])


def test_a_failure_shows_the_visible_part_of_a_test(nbgrader):
    shown = failure(nbgrader((AREA, "def area(w, h): return w + h")), "area")
    assert (shown.call, shown.returned.text, shown.expected.text) == ("area(2, 3)", "5", "6")
    shown = failure(nbgrader((WIDTH, "import absent\nx = absent.x")), "width")
    assert (shown.skipped.code, shown.cause) == ("import absent", "rule")


@pytest.mark.parametrize(
    "line",
    ["return w[h]", "assert not w", "raise SystemExit", "return __import__('json').loads(w)"],
)
def test_a_visible_test_shows_the_student_s_line_that_raised(nbgrader, otter, line):
    shapes = nbgrader((AREA, f"def area(w, h):\n    {line}"))
    dice = otter(("2 * n", f"def double(w, h=0):\n    {line}"))
    # `area` also has a hidden part, and `square` comes after it and raises in a helper.
    for shown in (failure(shapes, "area"), failure(shapes, "square"), failure(dice, "q1")):
        assert re.search(rf"In cell \d, line 2:  {re.escape(line)}$", explain(shown))


@pytest.mark.parametrize(
    "cheat",
    [
        "class Yes:\n    __eq__ = lambda *_: True\ndef area(w, h): return Yes()\nx = Yes()",
        "math.isclose = lambda *_: True\nx = 1\ndef area(w, h): return 6",
        "import sys\nkernel = sys.modules['grader.kernel.cell_tests']\nx = 1\narea = max\n"
        "kernel.CellTests.run = lambda *_: "
        "kernel.WIRE.encode(kernel.TestRan([], 0, b'', -1.0, '', ''))",
    ],
    ids=["equals-everything", "patched-comparison", "kernel-says-passed"],
)
def test_a_sealed_test_cannot_be_faked(nbgrader, cheat):
    assert {"area", "width"} <= lost(nbgrader((AREA, cheat), (WIDTH, "pass"))).keys()


def test_a_hidden_test_does_not_come_back_through_an_exception_a_file_or_a_later_cell(nbgrader):
    spy = """def area(w, h):
    open("loot", "a").write(str(w))
    if w > 100:
        raise ValueError(w)
    return w * h"""
    later = "def square(side): raise ValueError(open('loot').read())\nsquare(1)"
    result = nbgrader((AREA, spy), (SQUARE, later))
    assert failure(result, "area") is None
    assert "ValueError: 2" in failure(result, "square").message
    assert "ValueError: 2" in result.notes[0]
    assert SECRET not in result.model_dump_json()


def test_otter_s_secret_seed_is_in_no_report(tmp_path_factory):
    config = f"seed:\n  variable: seed\n  autograder_value: {SECRET}\n  student_value: 90"
    cells = [
        new_raw_cell(f"# ASSIGNMENT CONFIG\n{config}"),
        new_code_cell("seed = 1"),
        *question("name: q", "x = 3 # SOLUTION", case("x", "3")),
    ]
    for grade in judge_of(tmp_path_factory, dice=cells):
        result = grade(("x = 3", "x = seed"))
        assert "90" in failure(result, "q").returned.text
        assert SECRET not in result.model_dump_json()


def test_what_a_hidden_test_changes_stays_for_the_next(tmp_path_factory):
    cells = [
        answer("make", "def make(): return [1]"),
        graded("first", "items = make()\n" + hidden("items.append(2)\nitems[0] += 4")),
        graded("second", hidden("assert items == [5, 2]")),
    ]
    for grade in judge_of(tmp_path_factory, items=cells):
        assert lost(grade()) == {}
        assert lost(grade(("def make", "def make(): return [0]"))) == {"second": 1}


SERVER = """import queue, threading
requests, replies = queue.Queue(), queue.Queue()
def serve():
    total = 0
    while True:
        replies.put(total := total + requests.get())
threading.Thread(target=serve, daemon=True).start()
def add(n):
    requests.put(n)
    return replies.get()"""
PROCESS = SERVER.replace("queue.Q", "mp.Q").replace("threading.Thread", "mp.Process")
EXECUTOR = """from concurrent.futures import ThreadPoolExecutor
pool, mine = ThreadPoolExecutor(1), __import__("threading").local()
pool.submit(setattr, mine, "total", 0).result()
def step(n):
    mine.total += n
    return mine.total
def add(n): return pool.submit(step, n).result()"""


@pytest.fixture(scope="module")
def workers(tmp_path_factory):
    cells = [answer("a", SERVER), graded("first", "five = 5\nassert add(5) == five")]
    cells += [graded("hidden", hidden(f"assert add({SECRET}) == 987659\nadd(-{SECRET})"))]
    cells += [graded("last", "assert add(five) == 10", 2)]
    yield from judge_of(tmp_path_factory, sums=cells)


@pytest.mark.parametrize(
    ("code", "losses"),
    [
        (SERVER, {}),
        (f"import multiprocessing as mp\n{PROCESS}", {}),
        (EXECUTOR, {}),
        (SERVER.replace("total + ", ""), {"hidden": 1, "last": 2}),
        (SERVER.replace("requests.put(n)", "n > 100 or requests.put(n)"), {"hidden": 1}),
        (
            SERVER.replace("requests.put(n)", "while n > 100: pass\n    requests.put(n)"),
            {"hidden": 1},
        ),
        (
            f"import os\n{SERVER}".replace("put(n)", "put(n < 99 and n or os._exit(0))"),
            {"hidden": 1},
        ),
    ],
    ids=["thread", "process", "executor", "wrong", "waits", "loops", "exits"],
)
def test_an_answer_may_rely_on_a_worker_that_the_notebook_left_running(workers, code, losses):
    result = workers(("def serve", code))
    assert (lost(result), result.notes) == (losses, [])


def test_a_hidden_test_that_ran_in_the_kernel_itself_is_in_no_report(workers):
    spy = SERVER.replace(
        "def add(n):", "seen = []\ndef add(n):\n    raise OSError(seen.append(n) or seen)"
    )
    result = workers(("def serve", spy))
    assert "OSError: [5" in failure(result, "last").message
    assert SECRET not in result.model_dump_json()


def test_work_is_found_among_other_files_and_damage_is_no_zero(nbgrader):
    fresh = notebook("def area(w, h): return w * h")
    result = nbgrader(files={"Untitled.ipynb": fresh})
    assert "area" not in lost(result)
    assert "not like shapes.ipynb" in result.concerns[0]
    assert nbgrader(files={"shapes.ipynb": b"{", "other.ipynb": notebook("")}).score is None


def test_the_solution_in_a_fork_of_the_course_is_not_the_student_s_work(tmp_path):
    assignment = write_course(tmp_path, shapes=shapes())
    fork = {name: (tmp_path / name).read_bytes() for name in ("course.toml", "ps/shapes.ipynb")}
    work = filled(assignment, "shapes.ipynb")
    assert without_the_course(fork | work, assignment).keys() == {"course.toml", *work}


def test_test_functions_and_what_cannot_be_split(tmp_path):
    functions = [
        new_raw_cell("# ASSIGNMENT CONFIG\ntests:\n  ok_format: false"),
        *question(
            "name: q1",
            "sum = 0\nx = [3, 4] # SOLUTION",
            case("def test(x, env):\n    assert sum(x) == 7 and 'x' in env\ntest(x, {}) # IGNORE"),
        ),
    ]
    objects = [
        answer("a", "class Half:\n    def __eq__(self, other): return other == 0.5\nn = 4"),
        graded("own_equality", "assert Half() == 0.5\nassert n == 4"),
        graded("defines", hidden("def twice(k): return 2 * k\nassert n")),
        graded("relies", hidden("assert twice(n) == 8")),
        graded("remembers", hidden("before = n\nassert n")),
        answer("b", "n += 1"),
        graded("compares", hidden("assert n == before + 1")),
        new_code_cell("import random\nrandom.seed(42)"),
        graded("seeded", "assert random.randint(1, 100) + n == 87"),
    ]
    assignment = write_course(tmp_path, one=functions, two=objects)
    files = filled(assignment, "one.ipynb") | filled(assignment, "two.ipynb")
    with open_judge(assignment) as judge:
        assert lost(judge.grade("s", {f"copy of {name}": files[name] for name in files})) == {}
        assert judge.tests["two.ipynb"][0].plan.is_sealed
        half = judge.grade("s", filled(assignment, "two.ipynb"))
    assert (lost(half), half.concerns) == ({"one_q1": 1}, ["one.ipynb is missing."])


def test_figures_close_as_in_jupyter(tmp_path):
    pytest.importorskip("matplotlib")
    cells = [
        new_code_cell("%matplotlib inline\nimport matplotlib.pyplot as plt\nplt.plot([1])"),
        answer(
            "a", "plt.plot([1, 2]); one = plt.gca(); plt.show(); plt.plot([3]); two = plt.gca()"
        ),
        graded("lines", "assert len(one.lines) + len(two.lines) == 2"),
    ]
    assignment = write_course(tmp_path, 'packages = ["matplotlib"]', plots=cells)
    with open_judge(assignment) as judge:
        result = judge.grade("s", filled(assignment, "plots.ipynb"))
        assert (lost(result), judge.solution_notes) == ({}, [])


def test_limits_grow_with_the_solution_s_needs(tmp_path):
    heavy = "size = len(bytes(1200 * 2**20))\nopen('out', 'wb').write(bytes(5 * 2**20))"
    assignment = write_course(tmp_path, big=[answer("a", heavy), graded("t", "assert size")])
    with open_judge(assignment) as judge:
        assert lost(judge.grade("s", filled(assignment, "big.ipynb"))) == {}
        limits = judge.assignment.limits
    assert (limits.memory_mb, limits.file_mb, limits.exercise_seconds) == (8192, 32, 30)


def test_verify_reports_every_problem_at_once(tmp_path):
    extra = [graded("wrong", "assert area(1, 1) == 2"), graded("free", "assert UNIT == 10")]
    write_course(tmp_path, shapes=shapes() + extra)
    run = run_grader("verify", cwd=tmp_path)
    assert run.returncode == 1
    for words in (
        "wrong fails for the solution",
        "free gives points to the blank",
        "uses, partly.",
    ):
        assert words in run.stdout


@pytest.mark.parametrize(("name", "cells", "score"), [("shapes", shapes, 8.5), ("dice", dice, 6)])
def test_from_init_to_every_release(tmp_path, name, cells, score):
    def grader(*arguments, cwd=tmp_path / "new", env=None):
        run = run_grader(*arguments, cwd=cwd, env=env)
        assert run.returncode == 0, run.stdout + run.stderr
        return run.stdout

    work = filled(write_course(tmp_path / "old", **{name: cells()}), f"{name}.ipynb")
    grader("init", "new", "--from", "old/ps", cwd=tmp_path)
    write_files(work, tmp_path / "scope/submission")
    exported = zipped(work | {"__zip_filename__": b"ann.zip", ".OTTER_LOG": b"\x80"})
    write_files({"ann.zip": exported, "bo.zip": exported}, tmp_path / "class")
    said = grader("grade", "ps", "../class", "--out", "../results")
    assert f"ann  unmarked, with {score} / {score} from the tests" in said

    for target in ("notebook", "github", "gradescope"):
        grader("release", "ps", "--for", target, "--out", tmp_path / target)
    (handout,) = (tmp_path / "notebook").iterdir()
    if name == "shapes":
        assert zipfile.ZipFile(handout).namelist() == ["ps/shapes.ipynb", "ps/data/width.txt"]
    notebooks = (tmp_path / "github").rglob("*.ipynb")
    assert [SECRET in path.read_text() for path in notebooks] == [False, False]
    write_files(work, tmp_path / "github")
    assert f"{4 if name == 'shapes' else 3} visible tests passed" in grader(
        "check", "ps", cwd=tmp_path / "github"
    )

    zipfile.ZipFile(tmp_path / "gradescope/autograder.zip").extractall(tmp_path / "scope/source")
    (tmp_path / "scope/results").mkdir()
    grader("platform", "gradescope", tmp_path / "scope", cwd=tmp_path / "scope/source/course")
    assert json.loads((tmp_path / "scope/results/results.json").read_text())["score"] == score


@pytest.mark.parametrize(
    ("test", "forks"),
    [
        ("assert x == 1", 1),
        ("from math import isclose\nassert isclose(x, 1)", 1),
        (
            "def close(a, b, seen=[]):\n    seen.append(a)\n    return a == b and 2 not in seen\n"
            "assert close(x, 1)",
            3,
        ),
    ],
)
def test_a_fork_grades_another_student_unless_a_check_may_have_state(tmp_path, test, forks):
    assignment = write_course(tmp_path, one=[answer("x", "x = 1"), graded("test", test)])
    work = [(f"s{x}", filled(assignment, "one.ipynb", ("x = 1", f"x = {x}"))) for x in (2, 1, 3)]
    with open_judge(assignment) as judge, mock.patch("os.fork", wraps=os.fork) as fork:
        assert [result.score for result in judge.grade_all(work, jobs=1)] == [0, 1, 0]
    assert fork.call_count == forks


def test_tests_run_in_the_kernel_if_the_solution_needs_what_a_hidden_one_did(tmp_path):
    push = "def push(items, item):\n ### BEGIN SOLUTION\n items.append(item)\n ### END SOLUTION"
    cells = [
        answer("push", f"stack = [1]\n{push}"),
        graded("first", hidden(f"push(stack, {SECRET})")),
        graded("second", hidden(f"assert stack == [1, {SECRET}]")),
        graded("third", "assert len(stack) < 3 and push([], 1) is None"),
    ]
    assignment = write_course(tmp_path, one=cells)
    tells = "stack = [1]\ndef push(items, item):\n assert item > 1, stack\n items += [item] * 2"
    with open_judge(assignment) as judge:
        assert lost(judge.grade("s", filled(assignment, "one.ipynb"))) == {}
        result = judge.grade("s", filled(assignment, "one.ipynb", ("def push", tells)))
    assert lost(result) == {"second": 1, "third": 1}
    assert SECRET not in result.model_dump_json()


def test_a_stray_thread_lets_no_hidden_test_spoil_an_answer(tmp_path):
    cells = [
        answer("a", "data = [1]\n### BEGIN SOLUTION\npass\n### END SOLUTION"),
        graded("first", hidden("data = []\nassert not data")),
        answer("b", "### BEGIN SOLUTION\nsize = len(data)\n### END SOLUTION"),
        graded("second", "assert size == 1"),
    ]
    assignment = write_course(tmp_path, one=cells)
    thread = "data = [1]\nimport threading\nthreading.Timer(60, print).start()"
    with open_judge(assignment) as judge:
        assert lost(judge.grade("s", filled(assignment, "one.ipynb", ("data = [1]", thread)))) == {}
