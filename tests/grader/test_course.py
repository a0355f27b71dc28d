"""An author's mistakes are errors that name the place; `verify`, `check` and plain pytest work."""

import subprocess
import sys

import pytest
from support import run_grader
from toy import COURSE, DOUBLE, RIGHT, TOTAL, write_course

from grader.course.config import load_assignment
from grader.errors import UserError

TOML = COURSE["course.toml"]
VISIBLE = "tests/visible/toy/test_double.py"
HIDDEN = "tests/hidden/toy/test_total.py"


@pytest.mark.parametrize(
    ("old", "new", "message"),
    [
        ('title = "Doubling"', 'titel = "Doubling"', r"exercises\.double\.titel: unknown key"),
        ('["total"]', '"total"', r"exercises\.total\.defines: Input should be a valid list"),
        ('uses = ["double"]', 'uses = ["dobble"]', r"total uses 'dobble'.*choose from \['double"),
        ('["total"]', '["double"]', "double and total both define double"),
        ("files = 8", "files = ", r"not valid TOML.*line 8"),
        ("limits.files = 8", "due = 2027-03-01T23:59:00", r"toy\.due: add the time zone"),
        ("limits.files = 8", 'data = ["nowhere.csv"]', "names nowhere.csv, which is not a file"),
    ],
)
def test_a_mistake_in_course_toml(tmp_path, old, new, message):
    write_course(tmp_path, {"course.toml": TOML.replace(old, new)})
    with pytest.raises(UserError, match=rf"course\.toml.*{message}"):
        load_assignment(tmp_path, "toy")


def test_course_toml_as_windows_saves_it(tmp_path):
    write_course(tmp_path, {"course.toml": TOML.replace("\n", "\r\n").encode("utf-8-sig")})
    assert load_assignment(tmp_path, "toy").exercise_of == {"double": "double", "total": "total"}


@pytest.mark.parametrize(
    ("path", "old", "new", "message"),
    [
        (VISIBLE, "[2, 6]", "[2, 6", "line 6: SyntaxError"),
        (VISIBLE, "import pytest", "import pytst", "line 2: ModuleNotFoundError"),
        (VISIBLE, "points(1)", "points(-0.5)", "line 3: test_small needs @pytest.mark.points(n)"),
        (VISIBLE, "(student)", "(student, reference)", "line 3: test_small is handed out"),
        (VISIBLE, "[2, 6]", "[2, 7]", "line 6: test_small fails on the reference: [2, 6] =="),
        (HIDDEN, "import pytest", "import pytest; pytest.importorskip('no')", "line 2: its points"),
        (HIDDEN, "student.total", "student.totl", "line 7: test_large fails on the reference"),
        ("solutions/toy/total.py", "from double", "from dobble", "line 1: ModuleNotFoundError"),
    ],
)
def test_a_mistake_in_a_file_stops_all_grading(tmp_path, path, old, new, message):
    write_course(tmp_path, {path: COURSE[path].replace(old, new), "class/a.ipynb": RIGHT})
    finished = run_grader("grade", "toy", "class", "--out", "out", cwd=tmp_path)
    assert finished.returncode == 2
    assert finished.stderr.startswith(f"Error: {tmp_path / path}, {message}")
    assert not list(tmp_path.glob("out/students/*"))


def test_verify_passes_a_sound_course_and_shows_what_the_visible_tests_miss(tmp_path):
    subtle = '"""Large ones too."""\ndef double(items): return [2 * min(it, 99) for it in items]'
    other = "def double(items): return tuple(it + it for it in items)"
    files = {"solutions/toy/mistakes/caps.py": subtle, "solutions/toy/alternatives/adds.py": other}
    finished = run_grader("verify", cwd=write_course(tmp_path, files))
    assert finished.returncode == 0, finished.stdout
    rows = [" ".join(line.split()) for line in finished.stdout.splitlines()]
    assert {"alternative adds 10 ok", "stubs 0 ok", "mistake caps 7 miss it ok"} <= set(rows)
    assert "mistake squares 6 catch it ok" in rows


def test_verify_names_each_fix(tmp_path):
    files = {
        "course.toml": TOML.replace('uses = ["double"]', "timed = true"),
        HIDDEN: None,
        "exercises/toy/double.py": "def double(items): return []",
        "solutions/toy/alternatives/wrong.py": "def total(items): return 0",
        "solutions/toy/mistakes/harmless.py": f'"""Hint."""\n{DOUBLE}',
        "solutions/toy/mistakes/twin.py": "def double(items): return [it**2 for it in items]",
    }
    finished = run_grader("verify", "toy", cwd=write_course(tmp_path, files))
    assert finished.returncode == 1
    for problem in [
        "total has no hidden test",
        "double.py earns points untouched, from test_nothing",
        "wrong.py fails test_small of total",
        "harmless.py loses no points",
        "twin.py has no hint",
        "twin.py is not diagnosed as itself",
        "twin.py also fails test_small of total",
    ]:
        assert problem in finished.stdout


def test_a_stand_in_may_return_a_library_s_object_and_tests_may_read_the_data(tmp_path):
    imports = "from collections import deque\n"
    files = {
        "course.toml": TOML.replace("limits.files = 8", 'data = ["six.txt"]'),
        "six.txt": "6",
        "solutions/toy/double.py": f"{imports}def double(xs): return deque(2 * x for x in xs)",
        "solutions/toy/mistakes/squares.py": f'"Hint."\n{imports}def double(x): return deque(x)',
        VISIBLE: COURSE[VISIBLE].replace(
            "list(student.double([1, 3])) == [2, 6]",
            "student.double([1, 3]).pop() == int(open('six.txt').read())",
        ),
    }
    files["tests/hidden/toy/test_double.py"] = files[VISIBLE].replace("[1, 3]", "[3]")
    finished = run_grader("verify", cwd=write_course(tmp_path, files))
    assert finished.returncode == 0, finished.stdout + finished.stderr


def test_an_exercise_may_ask_for_an_exception_class(tmp_path):
    error = "class Empty(ValueError):\n    pass\n"
    right = f"{error}{DOUBLE.rstrip()} or fail()\ndef fail():\n    raise Empty('none')\n"
    catching = "        with pytest.raises(student.Empty): student.double([])\n"
    files = {
        "course.toml": COURSE["course.toml"].replace('"double"]', '"double", "Empty"]', 1),
        "exercises/toy/double.py": error + COURSE["exercises/toy/double.py"],
        "solutions/toy/double.py": right,
        VISIBLE: COURSE[VISIBLE] + catching,
        "tests/hidden/toy/test_double.py": None,
        "right/work.ipynb": (right, TOTAL),
        "wrong/work.ipynb": (right.replace("raise Empty", "raise ValueError"), TOTAL),
    }
    write_course(tmp_path, files)
    assert run_grader("check", "toy", "right/work.ipynb", cwd=tmp_path).returncode == 0
    wrong = run_grader("check", "toy", "wrong/work.ipynb", cwd=tmp_path)
    assert (wrong.returncode, "ValueError: none" in wrong.stdout) == (1, True)


def test_check_takes_the_named_file_with_the_modules_beside_it(tmp_path):
    files = {"w/mine.py": DOUBLE, "w/a.ipynb": ("from mine import *", TOTAL), "w/b.py": TOTAL}
    write_course(tmp_path, files)
    right = run_grader("check", "toy", "w/a.ipynb", cwd=tmp_path)
    assert right.returncode == 0
    assert "visible tests" in right.stdout
    wrong = run_grader("check", "toy", "w/b.py", cwd=tmp_path)
    assert (wrong.returncode, "Nothing is named double" in wrong.stdout) == (1, True)


def test_check_in_a_whole_course_never_takes_the_solutions_for_one_s_own(tmp_path):
    finished = run_grader("check", "toy", cwd=write_course(tmp_path))
    assert (finished.returncode, "not written yet" in finished.stdout) == (1, True)


def test_plain_pytest_tests_the_reference_and_says_so(tmp_path):
    command = [sys.executable, "-m", "pytest", "--import-mode=importlib"]
    finished = subprocess.run(command, cwd=write_course(tmp_path), capture_output=True, text=True)
    assert "6 passed in" in finished.stdout
    assert "run on the reference solutions" in finished.stdout
