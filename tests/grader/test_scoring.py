"""Scores, stand-ins, diagnosis and feedback, on the toy course."""

import subprocess
import sys

import pytest
from support import run_grader
from toy import COURSE, DOUBLE, RIGHT, SECRET, TOTAL, failures, results_in, scores, write_course

WRONG_DOUBLE = "def double(items):\n    return [3 * item for item in items]"
ECHO = """
    seen = []
    def double(items):
        seen.append(items)
        raise ValueError(seen)
    def total(items):
        open('log', 'a').write(repr(items))
        double(items)
        raise ValueError(open('log').read())
"""
READS_THE_REPLY = """
    def total(items):
        try:
            double(None)
        except TypeError as error:
            while error.__traceback__.tb_next:
                error.__traceback__ = error.__traceback__.tb_next
            raise ValueError(error.__traceback__.tb_frame.f_locals.get("reply"))
"""
CLASS = {
    "right": RIGHT,
    "stubs": (COURSE["exercises/toy/double.py"], COURSE["exercises/toy/total.py"]),
    "wrong_double": (WRONG_DOUBLE, TOTAL),
    "wrong_double_too": ("double = lambda numbers: tuple(n + n + n for n in numbers)", TOTAL),
    "missing_double": (TOTAL,),
    "both_wrong": (WRONG_DOUBLE, "total = lambda items: sum(double(items)) + 1"),
    "errors_cancel": (WRONG_DOUBLE, "total = lambda items: sum(double(items)) * 2 // 3"),
    "alias": (WRONG_DOUBLE, "twice = double", "total = lambda items: sum(twice(items))"),
    "methods": (
        """
        class Sums:
            def double(self, items): return items
            def total(self, items): return sum(self.double(items))
        double, total = Sums().double, Sums().total
        """,
    ),
    "not_plain_arguments": (
        "def double(items): return [2 * it for it in items] or [0]",
        "total = lambda items: sum(double(iter(items))) + 1",
    ),
    "keyword": ("def double(xs): return xs", "total = lambda items: sum(double(xs=items))"),
    "container": ("double = tuple", "total = lambda items: sum(double(items) + ())"),
    "bad_call_to_stand_in": (WRONG_DOUBLE, "total = lambda items: double(None)"),
    "stand_in_for_ever": (WRONG_DOUBLE, "def total(items):\n    while True: double([1] * 9999)"),
    "total_is_double": (WRONG_DOUBLE, "total = double"),
    "loops_on_empty": (
        "def double(items):\n    while not items: pass\n    return [2 * it for it in items]",
        TOTAL,
    ),
    "crashes_on_empty": (
        "import os\nFACTOR = [2]",
        """
        def double(items):
            if not items:
                FACTOR.clear()
                os._exit(1)
            return [FACTOR[0] * it for it in items]
        """,
        TOTAL,
    ),
    "empties_its_argument": (
        "def double(items):\n    items.clear()\n    return []",
        "total = lambda items: 0",
    ),
    "squares": ("def double(xs):\n    return tuple(map(lambda x: x**2, xs))", TOTAL),
    "nearly_squares": ("double = lambda xs: [x * x % 10**9 for x in xs]", TOTAL),
    "wrong_when_large": ("double = lambda xs: [2 * min(x, 1000) for x in xs]", TOTAL),
    "stateful": ("def double(xs, all=[]):\n    all += [2 * x for x in xs]\n    return all", TOTAL),
    "random": ("import random\ndouble = lambda xs: [random.random(), {'a', 'b'}, map(id, xs)]",),
    "no_return": ("def double(items): print(items)",),
    "echo": (ECHO,),
    "reads_the_stand_in_s_reply": (WRONG_DOUBLE, READS_THE_REPLY),
}
FILES = {f"class/{name}.ipynb": cells for name, cells in CLASS.items()}


def grade(root, out, *options):
    finished = run_grader("grade", "toy", "class", "--out", out, "--no-sandbox", *options, cwd=root)
    assert (finished.returncode, finished.stderr) == (0, "")
    return results_in(root / out)


@pytest.fixture(scope="module")
def course(tmp_path_factory):
    return write_course(tmp_path_factory.mktemp("toy"), FILES)


@pytest.fixture(scope="module")
def results(course):
    return grade(course, "one_job", "--jobs", 1)


def exercise(result, name):
    return next(it for it in result["exercises"] if it["name"] == name)


@pytest.mark.parametrize(
    ("name", "double", "total"),
    [
        ("right", 6, 4),
        ("stubs", 0, 0),
        ("wrong_double", 2, 4),
        ("missing_double", 0, 4),
        ("both_wrong", 2, 0),
        ("errors_cancel", 2, 4),  # the better of the two attempts counts
        ("alias", 2, 4),
        ("methods", 2, 4),
        ("keyword", 2, 4),
        ("container", 2, 4),
        ("bad_call_to_stand_in", 2, 0),
        ("stand_in_for_ever", 2, 0),
        ("total_is_double", 2, 0),
        ("loops_on_empty", 4, 4),
        ("crashes_on_empty", 4, 4),  # the next call finds what the notebook left
        ("empties_its_argument", 2, 0),  # the reference still gets the whole list
    ],
)
def test_scores(results, name, double, total):
    assert scores(results[name]) == {"double": double, "total": total}


def test_a_stand_in_is_reported_only_where_it_was_used(results):
    assert exercise(results["wrong_double"], "total")["stand_ins"] == ["double"]
    assert exercise(results["errors_cancel"], "total")["stand_ins"] == []
    assert exercise(results["stubs"], "total")["stand_ins"] == []
    assert exercise(results["not_plain_arguments"], "total")["stand_ins"] == []


def test_a_stand_in_that_raises_gives_away_no_line_of_the_reference(results):
    failure = exercise(results["reads_the_stand_in_s_reply"], "total")["tests"][0]["failure"]
    assert "is not iterable" in failure["message"] and "trace=[]" in failure["message"]


def test_a_failure_has_the_call_the_result_and_the_expectation(results):
    failure = failures(results["wrong_double"])[0]
    shown = failure["call"], failure["returned"]["text"], failure["expected"]["text"]
    assert shown == ("double([1, 3])", "[3, 9]", "[2, 6]")


def test_a_forgotten_return_is_pointed_out(results):
    assert "return statement missing" in failures(results["no_return"])[0]["message"]


def test_a_property_shows_the_smallest_failing_input(results):
    assert failures(results["wrong_when_large"])[0]["call"] == "double([1001])"


def test_code_with_state_falls_back_to_a_recorded_example(results):
    assert [failure["kind"] for failure in failures(results["stateful"])] == ["wrong", "wrong"]


def test_a_mistake_is_named_by_behaviour_and_never_guessed(results):
    named = {name: exercise(it, "double")["diagnosis"] for name, it in results.items()}
    assert named["wrong_double"]["name"] == "off_by_one"  # a slip, since no file matches it
    assert {name: told for name, told in named.items() if told and told["name"] == "squares"} == {
        "squares": {"name": "squares", "hint": "Twice a number is not its square.", "also": []}
    }


def test_unknown_mistakes_are_grouped_by_behaviour(results):
    names = ["wrong_double", "wrong_double_too", "wrong_when_large"]
    first, alike, unlike = (exercise(results[name], "double")["behaviour"] for name in names)
    assert first == alike != unlike


def test_jobs_and_load_change_nothing(course, results):
    spin = [sys.executable, "-c", "import time\nwhile time.process_time() < 60: pass"]
    hogs = [subprocess.Popen(spin) for _ in range(2)]
    try:
        assert grade(course, "eight_jobs", "--jobs", 8) == results
    finally:
        for hog in hogs:
            hog.kill()
            hog.wait()
    for path in [course / "one_job/grades.csv", *course.glob("one_job/students/*/report.html")]:
        twin = course / "eight_jobs" / path.relative_to(course / "one_job")
        assert twin.read_bytes() == path.read_bytes()


def everything_for(out, student):
    folder = out / "students" / student
    return (folder / "report.html").read_text("utf-8") + (folder / "result.json").read_text("utf-8")


def test_full_feedback_shows_hidden_inputs_but_no_source(course, results):
    everything = "".join(everything_for(course / "one_job", name) for name in results)
    assert "total([5])" in everything
    assert all(text not in everything for text in (SECRET, "assert ", DOUBLE.split("\n")[1]))


@pytest.mark.parametrize("level", ["hints", "score"])
def test_below_full_feedback_no_hidden_input_gets_out(tmp_path, results, level):
    settings = COURSE["course.toml"].replace("toy]\n", f"toy]\nfeedback = {level!r}\n", 1)
    students = {name: FILES[name] for name in ("class/echo.ipynb", "class/squares.ipynb")}
    graded = grade(write_course(tmp_path, {"course.toml": settings, **students}), "out")
    assert {name: it["score"] for name, it in graded.items()} == {"echo": 0, "squares": 6}
    assert "[5]" in str(failures(results["echo"])[3])  # at the full level it does
    assert [it["call"] for it in failures(graded["echo"])] == ["double([1, 3])", "total([1, 3])"]
    assert "[5]" not in everything_for(tmp_path / "out", "echo")
    report = (tmp_path / "out/students/squares/report.html").read_text("utf-8")
    assert ("not its square" in report) == ("Any numbers" in report) == (level == "hints")


def test_properties_that_cannot_be_replayed_run_live(tmp_path):
    tests = '''
        import pytest
        from hypothesis import assume, given, note, settings, strategies as st
        @pytest.mark.points(2)
        @settings(max_examples=20)
        @given(st.data())
        def test_drawn(student, data):
            """Drawn as it goes."""
            item = data.draw(st.integers(0, 99))
            note(item)
            assert student.double([item])[0] == 2 * item
        @pytest.mark.points(3)
        @settings(max_examples=20)
        @given(st.integers(0, 99))
        def test_assumed(student, item):
            """An assumption about the student's result is no way to pass."""
            assume(item % 2 and student.double([item]) == [2 * item])
    '''
    students = {name: FILES[name] for name in ("class/right.ipynb", "class/wrong_double.ipynb")}
    write_course(tmp_path, {"tests/hidden/toy/test_double.py": tests, **students})
    graded = grade(tmp_path, "out")
    assert [scores(graded[name])["double"] for name in ("right", "wrong_double")] == [6, 0]


def test_the_limit_for_a_submission_ends_it_and_flags_it(tmp_path):
    settings = COURSE["course.toml"].replace("submission_seconds = 60", "submission_seconds = 2")
    starting = "sys.modules['grader.protocol.messages'].Starting"
    stall = f"while True: get_ipython().kernel.tell({starting}((0, 1, 0), 1.0)), sum(range(10**5))"
    deaf = "import signal\nsignal.signal(signal.SIGPROF, signal.SIG_IGN)"
    files = {
        "course.toml": settings,
        "class/stalls.ipynb": (
            "import sys",
            f"if True:\n  exec({deaf!r})\n  {stall}",
        ),
    }
    result = grade(write_course(tmp_path, files), "out")["stalls"]
    assert (result["status"], result["score"], len(result["concerns"])) == ("graded", 0, 1)
    assert "limit of 2 seconds" in result["notes"][-1]


@pytest.mark.parametrize("fault", ["raise OSError('no room')", "os._exit(1)"])
def test_the_grader_s_own_fault_is_not_a_zero(tmp_path, fault):
    sabotage = f"""
        import os
        from grader.sandbox import scratch
        def fail(*_):
            {fault}
        scratch.Scratch.__init__ = fail
    """
    write_course(tmp_path, {"tests/conftest.py": sabotage, "class/right.ipynb": RIGHT})
    finished = run_grader("grade", "toy", "class", "--out", "out", "--no-sandbox", cwd=tmp_path)
    result = results_in(tmp_path / "out")["right"]
    assert (finished.returncode, result["status"], result["score"]) == (1, "grader-error", None)


def test_examples_do_not_depend_on_which_modules_are_loaded(tmp_path):
    tests = """
        import pathlib, pytest, constants
        from hypothesis import given, settings, strategies as st
        @pytest.mark.points(1)
        @settings(max_examples=200)
        @given(st.integers(0, 10**9))
        def test_any(student, item):
            "Any number."
            with pathlib.Path(__file__).parents[3].joinpath("drawn").open("a") as drawn:
                print(item, file=drawn)
            assert student.double([item]) == [2 * item]
    """

    def drawn(name, constants):
        files = {"tests/hidden/toy/test_double.py": tests, "class/right.ipynb": RIGHT}
        # Hypothesis passes over modules in a folder named tests.
        root = write_course(tmp_path / name, files | {"library/constants.py": constants})
        run_grader(
            "grade",
            "toy",
            "class",
            "--out",
            "out",
            "--no-sandbox",
            cwd=root,
            env={"PYTHONPATH": "library"},
        )
        return (root / "drawn").read_text()

    assert drawn("bare", "") == drawn("full", f"NUMBERS = {list(range(777_000, 777_050))}")


def test_asserts_hold_under_python_s_optimise_flag(tmp_path):
    write_course(tmp_path, {"wrong.ipynb": (WRONG_DOUBLE, TOTAL)})
    checked = run_grader("check", "toy", "wrong.ipynb", cwd=tmp_path, env={"PYTHONOPTIMIZE": "1"})
    assert "1 of 2 visible tests passed" in checked.stdout
