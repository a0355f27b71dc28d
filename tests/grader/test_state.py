"""Tests with state, or with fixtures of any scope, judge each student as plain pytest would."""

import textwrap

import pytest
from support import run_grader
from toy import DOUBLE, RIGHT, TOTAL, failures, results_in, write_course

HEAD = "import functools, random, hypothesis, pytest\n"
WRONG_ON_7 = "def double(items):\n    return [2 * item + (item == 7) for item in items]\n"
WRONG_TOTAL_ON_7 = "def total(items):\n    return sum(double(items)) + (7 in items)\n"
# Each fails only an answer that is wrong on 7. `{f}` is the student's function, `{of}` its value.
STATES = {
    "cache": (
        "got = functools.cache(lambda student, n: student.{f}([n]))",
        "assert got(student, 7) == {of}([14]) and student.{f}([1])",
    ),
    "global": (
        "kept = []",
        "kept or kept.append(student.{f}([7])); assert kept[0] == {of}([14]) and student.{f}([1])",
    ),
    "zip": (
        "pairs = zip([7], [14])",
        "assert all(student.{f}([n]) == {of}([due]) for n, due in pairs)",
    ),
    "generator": (
        "due = (value for value in [{of}([14])])",
        "got = student.{f}([7]); assert all(got == value for value in due)",
    ),
    "pop": ("cases = [7]", "while cases: assert student.{f}([cases.pop()]) == {of}([14])"),
    "seed": (
        "random.seed(9)",
        "n = random.randint(0, 9); assert n == 7 and student.{f}([n]) == {of}([14])",
    ),
}


def a_test(name, body, parameters="student", decorator=""):
    lines = ["@pytest.mark.points(1)", decorator, f"def test_{name}({parameters}):"]
    return "\n".join([*lines, '    """A test."""', textwrap.indent(body, "    "), ""])


def grade(root, files, **students):
    """Whether each student passes each hidden test of these files, and the results."""
    tests = {f"tests/hidden/toy/test_{name}.py": HEAD + text for name, text in files.items()}
    write_course(root, tests | {f"class/{name}.ipynb": cells for name, cells in students.items()})
    finished = run_grader("grade", "toy", "class", "--out", "out", "--jobs", 1, cwd=root)
    assert (finished.returncode, finished.stderr) == (0, "")
    results = results_in(root / "out")
    passes = {
        name: [
            test["passed"]
            for exercise in result["exercises"]
            for test in exercise["tests"]
            if test["hidden"] and exercise["name"] in files
        ]
        for name, result in results.items()
    }
    return passes, results


@pytest.mark.parametrize("state", STATES)
def test_every_run_of_the_tests_starts_without_their_state(tmp_path, state):
    """Also the run with a stand-in, which `both` gets for `total`."""
    top, body = STATES[state]
    files = {
        f: f"{top}\n{a_test('it', body)}".format(f=f, of=of)
        for f, of in {"double": "list", "total": "sum"}.items()
    }
    if state == "seed":  # the files would share one generator
        files["double"] = a_test("it", "assert student.double([7]) == [14]")
    students = {"a": RIGHT, "b": (WRONG_ON_7, TOTAL), "both": (WRONG_ON_7, WRONG_TOTAL_ON_7)}
    passes, _ = grade(tmp_path, files, **students)
    assert passes == {"a": [True, True], "b": [False, True], "both": [False, False]}


def test_a_property_may_cache_a_result(tmp_path):
    given = "@hypothesis.given(n=hypothesis.strategies.integers(5, 8))"
    body = "assert got(student, n) == [2 * n]"
    text = STATES["cache"][0].format(f="double") + "\n" + a_test("it", body, "student, n", given)
    passes, _ = grade(tmp_path, {"double": text}, a=RIGHT, b=(WRONG_ON_7, TOTAL))
    assert passes == {"a": [True], "b": [False]}


@pytest.mark.parametrize("scope", ["module", "session"])
def test_tests_share_a_fixture_of_a_wider_scope(tmp_path, scope):
    text = f"""
@pytest.fixture(scope="{scope}")
def seen(student):
    yield (results := [student.double.watch([1])])
    assert results[-1] == [18]
"""
    text += a_test("first", "seen.append(student.double([7]))", "student, seen")
    text += a_test("without_it", "assert student.double([2]) == [4]")
    text += a_test("second", "assert seen[0].value + seen[1] == [2, 14]", "student, seen")
    text += a_test("last", "seen.append(student.double([9]))", "student, seen")
    wrong_on_9 = WRONG_ON_7.replace("7", "9")
    students = {"a": RIGHT, "b": (WRONG_ON_7, TOTAL), "c": RIGHT, "d": (wrong_on_9, TOTAL)}
    passes, _ = grade(tmp_path, {"double": text}, **students)
    assert passes == {
        "a": [True] * 4,
        "b": [True, True, False, True],
        "c": [True] * 4,
        "d": [True, True, True, False],
    }


def test_a_failure_shows_the_call_that_a_shared_fixture_made(tmp_path):
    text = '@pytest.fixture(scope="module")\ndef doubled(student):\n return student.double([7])\n'
    text += a_test("first", "assert student.double([1]) == [2] and doubled", "student, doubled")
    text += a_test("second", "assert doubled == [14]", "doubled")
    _, results = grade(tmp_path, {"double": text}, one=(WRONG_ON_7, TOTAL))
    failure = failures(results["one"])[0]
    assert (failure["call"], failure["returned"]["text"]) == ("double([7])", "[15]")


def test_tests_that_share_a_parametrized_fixture_run_in_pytest_s_order(tmp_path):
    text = (
        '@pytest.fixture(scope="module", params=[1, 7])\ndef box(request): return [request.param]\n'
    )
    text += a_test("fills", "box += student.double(box)", "student, box")
    text += a_test("looks", "assert box[1:] == [2 * box[0]]", "student, box")
    loops = "def double(items):\n    while items == [1]: pass\n" + DOUBLE.partition("\n")[2]
    passes, _ = grade(tmp_path, {"double": text}, a=RIGHT, b=(WRONG_ON_7, TOTAL), c=(loops, TOTAL))
    assert passes == {"a": [True, True], "b": [True, False], "c": [False, False]}


def test_a_patch_lasts_as_long_as_its_fixture(tmp_path):
    text = """
@pytest.fixture(scope="module", autouse=True)
def printed():
    with pytest.MonkeyPatch.context() as patch:
        lines = []
        patch.setattr("builtins.print", lambda *words: lines.append(words))
        yield lines
"""
    text += a_test("first", "assert student.double([1])")
    text += a_test("second", "assert student.double([7]) and not printed", "student, printed")
    prints = "def double(items):\n    if items == [7]: print(7)\n" + DOUBLE.partition("\n")[2]
    passes, _ = grade(tmp_path, {"double": text}, a=RIGHT, b=(prints, TOTAL))
    assert passes == {"a": [True, True], "b": [True, False]}


def test_an_object_that_a_stop_has_lost_stands_for_no_other(tmp_path):
    text = "kept = []\n" + a_test("keeps", "kept.append(student.double.watch([1]))")
    text += a_test("stops", "assert student.double([0])")
    text += a_test(
        "uses", "assert student.double.watch([2]).value == [4] == kept[0].value * 0 + [4]"
    )
    exits = "def double(items):\n    if items == [0]: __import__('os')._exit(0)\n    return [4]"
    passes, results = grade(tmp_path, {"double": text}, a=RIGHT, b=(exits, TOTAL))
    assert passes == {"a": [True] * 3, "b": [True, False, False]}
    lost = [failure["message"] for failure in failures(results["b"]) if failure["reason"] == "LOST"]
    assert ["an earlier call that was stopped" in message for message in lost] == [True]


def test_the_reference_s_objects_start_afresh_as_the_student_s_do(tmp_path):
    counting = DOUBLE.replace(
        "\n", "\n    CALLS.append(1)\n    if items == [0]: return len(CALLS)\n", 1
    )
    counting = f"CALLS = []\n{counting}"
    body = "own, due = (side.double.watch([0]) for side in (student, reference))\n"
    body += "assert own.value - due.value == student.double([0]) - 2 and due.value == 1"
    tests = {"tests/hidden/toy/test_double.py": HEAD + a_test("it", body, "student, reference")}
    own = {"solutions/toy/double.py": counting, "class/a.ipynb": (counting, TOTAL)}
    write_course(tmp_path, tests | own | {"tests/hidden/toy/test_total.py": None})
    run_grader("grade", "toy", "class", "--out", "out", cwd=tmp_path)
    assert not failures(results_in(tmp_path / "out")["a"])


def test_a_test_that_no_student_could_pass_is_refused(tmp_path):
    """The reference has run beside the tests until then, where it writes to the file itself."""
    writes = DOUBLE.replace(
        "\n", "\n    if not isinstance(items, list): return items.write_text('x')\n", 1
    )
    body = f"path = __import__('pathlib').Path({str(tmp_path / 'file')!r}); path.write_text('')\n"
    body += "assert student.double(path) and path.read_text() == 'x'"
    files = {"tests/hidden/toy/test_double.py": HEAD + a_test("it", body), "class/a.ipynb": RIGHT}
    write_course(tmp_path, files | {"solutions/toy/double.py": writes})
    finished = run_grader("grade", "toy", "class", "--out", "out", cwd=tmp_path)
    assert finished.returncode == 2
    assert "fails test_it of double when it runs as a student's work" in finished.stderr


def test_a_stop_costs_no_later_test_its_fixture(tmp_path):
    text = """
@pytest.fixture
def doubled(student, request):
    return student.double([request.param])
@pytest.fixture(scope="module")
def held(student):
    return student.double.watch([3])
"""
    for n in (0, 7):
        given = f'@pytest.mark.parametrize("doubled", [{n}], indirect=True)'
        text += a_test(f"in_a_fixture_{n}", f"assert doubled == [{2 * n}]", "doubled", given)
    for n in (0, 7):
        body = f"assert student.double([{n}]) and held.value == [6]"
        text += a_test(f"beside_a_fixture_{n}", body, "student, held")
    ways = {"exits": "__import__('os')._exit(0)", "loops": "any(iter(int, 1))", "raises": "1 / 0"}
    rest = DOUBLE.partition(":")[2]
    students = {
        name: (f"def double(items):\n    if items == [0]: {way}{rest}", TOTAL)
        for name, way in ways.items()
    }
    passes, results = grade(tmp_path, {"double": text}, missing=(TOTAL,), **students)
    assert passes.pop("missing") == [False] * 4
    assert passes == {name: [False, True, False, True] for name in ways}
    assert all(failure["message"] for result in results.values() for failure in failures(result))
