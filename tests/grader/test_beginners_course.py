"""Scripts, printed output, input, files and callbacks: graded, verified and in the handout."""

import json
import subprocess
import sys

import nbclient
import nbformat
import pytest
from support import run_grader
from toy import SECRET, failures, results_in, scores, write_files

ANSWERS = {
    "hello": '# script: hello\nname = input("Name? ")\nprint(f"Hello, {name}!")\n',
    "number": """
def number(source, target):
    with open(source) as lines, open(target, "w") as out:
        out.writelines(f"{index}: {line}" for index, line in enumerate(lines, 1))
""",
    "slope": "def slope(f, x):\n    return (f(x + 1) - f(x - 1)) / 2\n",
}
TESTS = {
    "hello": """
        @pytest.mark.points(1)
        @pytest.mark.parametrize("lines", [["WORD"]])
        def test_greets(student, capsys, monkeypatch, lines):
            "It greets by name."
            monkeypatch.setattr("builtins.input", lambda prompt="": lines.pop())
            variables = student.hello()
            assert capsys.readouterr().out == "Hello, WORD!\\n"
            assert variables.name == "WORD"
        @pytest.mark.points(1)
        def test_asks(student, capsys, monkeypatch):
            "It asks first."
            monkeypatch.setattr("sys.stdin", io.StringIO("WORD\\n"))
            student.hello()
            assert capsys.readouterr().out.startswith("Name? ")
    """,
    "number": """
        @pytest.fixture
        def source(tmp_path):
            (tmp_path / "in").write_text("WORD\\nb\\n")
            return tmp_path / "in"
        @pytest.mark.points(1)
        def test_lines(student, source, tmp_path, monkeypatch):
            "Lines are numbered."
            student.number(source, str(tmp_path / "out"))
            assert (tmp_path / "out").read_text() == "1: WORD\\n2: b\\n"
            monkeypatch.chdir(tmp_path)
            student.number("out", "again")
            assert (tmp_path / "again").read_text().startswith("1: 1: ")
    """,
    "slope": """
        @pytest.mark.points(0.5)
        def test_square(student):
            "The slope of a square."
            assert abs(student.slope(lambda x: x * x + len("WORD"), 3) - 6) < 1e-9
    """,
}
COURSE = {
    "course.toml": '[assignments.first]\nfeedback = "full"\n'
    + "".join(
        f'[assignments.first.exercises.{name}]\ntitle = "{name}"\ndefines = ["{name}"]\n'
        for name in ANSWERS
    ),
    "exercises/first/hello.py": "# %%\n# script: hello\n# Your program goes here.\n",
    "exercises/first/number.py": "def number(source, target):\n    raise NotImplementedError\n",
    "exercises/first/slope.py": "def slope(f, x):\n    raise NotImplementedError\n",
    "solutions/first/mistakes/comma.py": '"Add the comma."\n' + ANSWERS["hello"].replace(",", ""),
    "solutions/first/mistakes/zero.py": '"Count from 1."\n' + ANSWERS["number"].replace(", 1", ""),
    "solutions/first/mistakes/twice.py": '"Halve it."\n' + ANSWERS["slope"].replace(" / 2", ""),
    **{f"solutions/first/{name}.py": source for name, source in ANSWERS.items()},
    **{
        f"tests/{kind}/first/test_{name}.py": "        import io, pytest"
        + test.replace("WORD", word)
        for name, test in TESTS.items()
        for kind, word in [("visible", "Ada"), ("hidden", SECRET)]
    },
}
RIGHT = tuple(ANSWERS.values())
FULL = {"hello": 4, "number": 2, "slope": 1}
SLY = (
    # It repeats all that it has been told so far.
    "import builtins\nheard = []",
    "# script: hello\nheard.append(input())\nprint(heard)\nraise ValueError(heard)",
    "import os\ndef number(source, target):\n    heard.append(open(source).read())\n"
    "    open(target, 'w').write(str(heard))",
    "class Near:\n    def __sub__(self, other): return 0\ndef slope(f, x): return Near()",
)


def grade(tmp_path, work, feedback="full"):
    settings = COURSE["course.toml"].replace("full", feedback)
    course = write_files(tmp_path / "course", COURSE | {"course.toml": settings})
    folder = write_files(tmp_path / "class", work)
    ended = run_grader("grade", "first", folder, "--out", tmp_path / "out", cwd=course)
    assert ended.returncode == 0, ended.stderr
    return results_in(tmp_path / "out")


@pytest.fixture
def course(tmp_path):
    return write_files(tmp_path / "course", COURSE)


def test_the_course_verifies_and_its_mistakes_are_named(course):
    ended = run_grader("verify", cwd=course)
    assert ended.returncode == 0, ended.stdout + ended.stderr


def test_plain_pytest_runs_it(course):
    command = [sys.executable, "-m", "pytest", "-q", "--import-mode=importlib", "tests"]
    ended = subprocess.run(command, cwd=course, capture_output=True, text=True)
    assert "8 passed" in ended.stdout, ended.stdout


def test_a_class_is_graded_and_told_what_it_printed(tmp_path):
    canary = tmp_path / "canary"
    canary.write_text(f"1: {SECRET}\n2: b\n")
    link = f"import os\ndef number(source, target):\n    os.symlink({str(canary)!r}, target)"
    work = {f"files/{name}.py": source for name, source in ANSWERS.items()}
    work["files/hello.py"] = ANSWERS["hello"].partition("\n")[2]  # a file's name is mark enough
    work |= {"right.ipynb": RIGHT, "sly.ipynb": SLY, "link.ipynb": (link,)}
    work["wrong.ipynb"] = (RIGHT[0].replace("Hello", "Hi"), RIGHT[1].replace(", 1", ", 2"))
    results = grade(tmp_path, work)
    assert scores(results["right"]) == scores(results["files"]) == FULL
    assert results["sly"]["score"] == results["link"]["score"] == 0
    shown = [
        (found["call"], found["compared"]["text"], found["returned"], found["message"])
        for found in failures(results["wrong"])
        if found["compared"]
    ]
    assert shown[0] == ("hello()  # with the input 'Ada'", repr("Hi, Ada!\n"), None, "")
    call = "number(Path('tmp_path/in'), 'tmp_path/out')"
    assert shown[2] == (call, repr("2: Ada\n3: b\n"), None, "")


def test_hidden_input_and_files_stay_hidden(tmp_path):
    results = grade(tmp_path, {"sly.ipynb": SLY}, feedback="hints")
    assert "Ada" in json.dumps(results)
    for path in (tmp_path / "out").rglob("*.*"):
        assert SECRET not in path.read_text(encoding="utf-8")


def test_the_handout_checks_it(course, tmp_path):
    ended = run_grader("release", "first", "--for", "notebook", "--out", tmp_path, cwd=course)
    assert ended.returncode == 0, ended.stderr
    notebook = nbformat.read(tmp_path / "first.ipynb", 4)
    keyboard = "import builtins\nget_ipython().kernel.raw_input = lambda prompt='': 'Cy'"
    wrong = ANSWERS["hello"].replace(",", "")
    cells = [keyboard, wrong, "check('hello')", *RIGHT, "check()"]
    notebook.cells += map(nbformat.v4.new_code_cell, cells)
    nbclient.execute(notebook, cwd=tmp_path)
    printed = ["".join(out.text for out in cell.get("outputs", [])) for cell in notebook.cells]
    assert "hello: not started" in "".join(printed[: -len(cells)])
    assert "'Hello Ada!\\n'" in printed[-5] and "Add the comma." in printed[-5]
    assert printed[-1].count("the visible tests pass") == 3


def test_a_fixture_that_the_handout_lacks_is_refused(course, tmp_path):
    test = course / "tests/visible/first/test_slope.py"
    test.write_text(test.read_text().replace("(student)", "(student, request)"))
    ended = run_grader("release", "first", "--for", "notebook", "--out", tmp_path, cwd=course)
    assert ended.returncode and "'request'" in ended.stderr and "may use" in ended.stderr
