"""`grader release --for notebook`: the committed handouts, other courses, and leaks."""

import ast
import json
import re
import shutil
import subprocess
import sys
import textwrap

import nbclient
import nbformat
import pytest
from handouts import Session, code_cells, filled, hint, is_stub, verdicts
from hypothesis import example, given, settings
from hypothesis import strategies as st
from support import REPO, notebook, run_grader, solved

from grader.course.config import load_assignment, load_course
from grader.errors import UserError
from grader.release.leaks import refuse_leaks
from grader.release.notebook import build, handout
from grader.release.packing import pack, unpacked, without_prose
from grader.release.selfcheck import small_pytest

HANDOUT = (REPO / "exercises/bpe.ipynb").read_text(encoding="utf-8")
BPE = load_assignment(REPO, "bpe")


def run_bare(cells, folder):
    """Run cells in a Python that has nothing but its standard library."""
    script = "import json, sys\nscope = {}\nfor cell in json.load(sys.stdin): exec(cell, scope)"
    command = [sys.executable, "-I", "-S", "-X", "utf8", "-c", script]
    done = subprocess.run(
        command, cwd=folder, input=json.dumps(cells), capture_output=True, encoding="utf-8"
    )
    assert (done.returncode, done.stderr) == (0, "")
    return done.stdout


def contents(text):
    """A handout, without what depends on the zlib that packed it."""
    return re.sub(r'"as_released": "\w+"', "", unpacked(text))


@pytest.mark.parametrize("name", load_course(REPO))
def test_the_committed_handout_is_current_and_runs_untouched(name, tmp_path):
    committed = (REPO / f"exercises/{name}.ipynb").read_text(encoding="utf-8")
    is_current = contents(committed) == contents(handout(load_assignment(REPO, name)))
    assert is_current, "Run `make handouts`."
    nbformat.validate(json.loads(committed))
    printed = run_bare(code_cells(committed), tmp_path)
    assert "not started" in printed
    assert "✓" not in printed and "✗" not in printed


def test_the_experiments_show_what_the_lesson_says_they_do(tmp_path):
    no_guard = "import sys; sys.settrace = lambda _: None"  # tracing would take seconds
    printed = run_bare([no_guard, *filled(HANDOUT, solved())], tmp_path)
    assert "○" not in printed and "✗" not in printed
    for claim in [
        "8 characters, 14 bytes",
        "e|␣: 101, h|e: 88, ␣|t: 77, t|h: 75",
        "e␣|th|␣th|er|␣the␣|in|or|t␣|␣a|s␣\n266 to 275   d␣|ing|",
        "l|ight|,|␣|n|ight",
        "he, then th, then er   t|he|r|e",
        "the caf�� light ����",
        "A tie decided 72 of these 100 merges",
        "'report'   report   313",
        "'the␣␣light'",
        "\n4   16   light|",
        "257 256 110 292 263 286 108 331",
        "35 ids",
    ]:
        assert claim in printed


def test_under_the_grader_the_handout_costs_no_marks_and_draws_no_notes(tmp_path):
    (tmp_path / "blank.ipynb").write_text(HANDOUT, encoding="utf-8")
    (tmp_path / "done.ipynb").write_bytes(notebook(*filled(HANDOUT, solved())))
    done = run_grader("grade", "bpe", *tmp_path.glob("*.ipynb"), "--out", tmp_path / "out")
    assert done.returncode == 0, done.stderr
    blank, full = (
        json.loads((tmp_path / f"out/students/{it}/result.json").read_bytes())
        for it in ("blank", "done")
    )
    assert (blank["score"], full["score"], full["notes"]) == (0, 100, [])


def test_in_jupyter_it_draws_pictures_and_keeps_an_answer_written_above_its_stub(tmp_path):
    book = nbformat.reads(HANDOUT, 4)
    stubs = [cell for cell in book.cells if cell.cell_type == "code" and is_stub(cell.source)]
    for cell, answer in zip(stubs[:2], solved()):
        cell.source = f"{answer}\n{cell.source}"
    nbclient.execute(book, cwd=tmp_path)
    outputs = [output for cell in book.cells for output in cell.get("outputs", [])]
    assert sum("text/html" in output.get("data", {}) for output in outputs) == 3
    summary = "".join(
        it.text for it in next(c for c in book.cells if c.source == "check()").outputs
    )
    assert "merge: the visible tests pass" in summary
    assert "train: not started" in summary


def test_after_a_syntax_error_a_check_still_sees_an_answer_in_its_own_cell(tmp_path):
    wrong = "def merge(ids, pair, new_id): return ids\ncheck(merge)"
    book = nbformat.reads(notebook(code_cells(HANDOUT)[0], solved()[1], "def decode(", wrong), 4)
    nbclient.execute(book, cwd=tmp_path, allow_errors=True)
    assert "visible tests failed" in "".join(output.text for output in book.cells[-1].outputs)


def test_what_the_set_up_cell_carries_is_valid_in_python_3_10():
    program = unpacked(re.search(r'"(eN.*)"', code_cells(HANDOUT)[0])[1])
    nodes = ast.walk(ast.parse(program, feature_version=(3, 10)))
    texts = [it.value for it in nodes if isinstance(it, ast.Constant)]
    sources = [text for text in texts if isinstance(text, str) and "\nimport " in text]
    assert len(sources) > 10
    for source in sources:
        ast.parse(source, feature_version=(3, 10))


def test_the_set_up_cell_shows_a_few_short_lines():
    on_screen = [line[:300].rstrip() for line in code_cells(HANDOUT)[0].splitlines()]
    assert len(on_screen) <= 12 and max(map(len, on_screen)) <= 80


def test_only_comments_and_docstrings_are_left_out_of_what_it_carries():
    source = 'def f():\n    """One.\n\n    Two."""\n    return """# é\n"""  # why'
    assert without_prose(source) == 'def f():\n    ""\n\n\n    return """# é\n"""'


def test_no_cell_of_the_students_own_stands_between_the_lesson_and_the_summary():
    assert code_cells(HANDOUT)[-2:] == ["check()", ""]


# Another course, with all else that a visible test may use.
COURSE = {
    "course.toml": """
        [assignments.shop]
        data = ["prices.csv"]
        exercises.total = { title = "Total", defines = ["total"] }
        exercises.basket = { title = "Basket", defines = ["Basket"] }
        exercises.quiz = { title = "Quiz", defines = ["answer"] }
    """,
    "prices.csv": "0.1\n0.2\n",
    "exercises/shop/total.py": "# %%\ndef total(times):\n    raise NotImplementedError",
    "exercises/shop/basket.py": """
        # %%
        class Basket:
            def add(self, item):
                raise NotImplementedError
    """,
    "exercises/shop/quiz.py": "# %%\nanswer: str | None = None",
    "solutions/shop/total.py": """
        def total(times):
            if times < 0:
                raise ValueError("negative count")
            with open("prices.csv") as prices:
                return times * sum(map(float, prices))
    """,
    "solutions/shop/basket.py": """
        class Basket:
            def add(self, item):
                self.items = [*getattr(self, "items", []), item]
    """,
    "solutions/shop/quiz.py": 'answer: str | None = "b"',
    "solutions/shop/mistakes/total_flat.py": '"""Multiply."""\ndef total(times):\n    return 0.3',
    "solutions/shop/mistakes/total_one.py": '"""One."""\ndef total(times):\n    return times < 9',
    "solutions/shop/mistakes/total_two.py": '"""Two."""\ndef total(times):\n    return times < 8',
    "solutions/shop/mistakes/quiz_z.py": '"""Not z."""\nanswer = "z"',
    "tests/visible/shop/test_total.py": '''
        import pytest

        @pytest.mark.points(1)
        @pytest.mark.parametrize("times, cost", [(1, 0.3), pytest.param(2, 0.6, id="two")])
        def test_cost(student, times, cost):
            """Cost."""
            assert student.total.timed(times=times)[0] == pytest.approx(cost)

        @pytest.mark.points(1)
        def test_negative(student):
            """Negative."""
            with pytest.raises(ValueError, match="negative"):
                student.total(-1)
    ''',
    "tests/visible/shop/test_basket.py": '''
        def test_add(student):
            """Add."""
            basket = student.Basket()
            basket.add("tea")
            assert basket.items == ["tea"]
    ''',
    "tests/visible/shop/test_quiz.py": '''
        def test_form(student):
            """Form."""
            assert student.answer in ("a", "b"), "Answer a or b."
    ''',
}


def shop(root, changes=()):
    for name, text in (COURSE | dict(changes)).items():
        (root / name).parent.mkdir(parents=True, exist_ok=True)
        (root / name).write_text(textwrap.dedent(text).lstrip(), encoding="utf-8")
    return load_assignment(root, "shop")


@pytest.fixture
def shop_session(tmp_path, monkeypatch):
    text = handout(shop(tmp_path / "course"))
    monkeypatch.chdir(tmp_path)
    session = Session(text)
    assert session.run(*code_cells(text)[1:]).count("not started") == 6
    return session


def test_data_classes_variables_and_pytests_helpers_work(shop_session):
    right = [COURSE[f"solutions/shop/{it}.py"] for it in ("total", "basket", "quiz")]
    assert shop_session.run(*map(textwrap.dedent, right), "check()").count("✓") == 3


def test_a_data_file_is_restored_and_the_students_version_kept(shop_session, tmp_path):
    shop_session.run(textwrap.dedent(COURSE["solutions/shop/total.py"]))
    (tmp_path / "prices.csv").unlink()
    assert shop_session.check("total").startswith("✓")
    for number in "12":
        (tmp_path / "prices.csv").write_text(number, encoding="utf-8")
        printed = shop_session.check("total")
        assert f"Yours is now prices-changed-{number}.csv" in printed and "✓ total" in printed
        assert (tmp_path / f"prices-changed-{number}.csv").read_text(encoding="utf-8") == number


def test_wrong_answers_of_each_kind_fail(shop_session):
    printed = shop_session.run("def total(times): return 0.3", 'check("total")')
    assert verdicts(printed) == {"Cost.": False, "Negative.": False}
    assert "total(times=2)" in printed and "should have raised ValueError" in printed
    assert hint(printed) == "Multiply."
    shop_session.run("class Basket:\n    def add(self, item): self.items = item")
    printed = shop_session.check("basket")
    assert "it = Basket(); it.add('tea'); it.items" in printed


def test_no_hint_for_a_variable_or_for_mistakes_that_look_alike(shop_session):
    printed = shop_session.run("def total(times): return True", "answer = 'z'")
    printed += shop_session.check("total") + shop_session.check("quiz")
    assert "✗ total" in printed and "Answer a or b." in printed
    assert not hint(printed)


def test_no_hints_where_feedback_is_only_a_score(tmp_path):
    assignment = shop(tmp_path)
    assert "Multiply." in unpacked(handout(assignment))
    assert "Multiply." not in unpacked(handout(assignment.model_copy(update={"feedback": "score"})))


@pytest.mark.parametrize(
    ("file", "text", "message"),
    [
        ("tests/visible/shop/test_quiz.py", "def test_it(student, caplog): pass", "caplog"),
        ("tests/visible/shop/test_quiz.py", "from pytest import warns", "test_quiz.py"),
        ("tests/visible/shop/test_quiz.py", "", "No test found"),
        ("exercises/shop/lesson/opening.py", "def (", "opening.py, line 1"),
        ("exercises/shop/quiz.py", "from total import total as t\nanswer = None", "without `as`"),
        ("prices.csv", "0\n" * 600_000, "too much for a notebook"),
        ("exercises/shop/total.py", COURSE["solutions/shop/total.py"], "code of total"),
        ("exercises/shop/basket.py", COURSE["solutions/shop/basket.py"], "code of add"),
        ("exercises/shop/quiz.py", COURSE["solutions/shop/quiz.py"], "code of answer"),
    ],
    ids=range(9),
)
def test_a_faulty_course_is_refused_and_nothing_is_written(tmp_path, file, text, message):
    with pytest.raises(UserError, match=message):
        build(shop(tmp_path, {file: text}), tmp_path / "out")
    assert not (tmp_path / "out").exists()


def test_a_release_replaces_an_earlier_one_but_not_somebodys_work(tmp_path):
    assignment, path = shop(tmp_path), tmp_path / "shop.ipynb"
    build(assignment, tmp_path)
    build(assignment, tmp_path)
    work = path.read_bytes().replace(b"= None", b"= 'a'")
    path.write_bytes(work)
    with pytest.raises(UserError, match="has been edited"):
        build(assignment, tmp_path)
    assert path.read_bytes() == work


def test_the_command_names_its_file_and_refuses_another_targets_flag(tmp_path):
    shop(tmp_path)
    command = ["release", "shop", "--for", "notebook", "--out", "out"]
    assert "out/shop.ipynb" in run_grader(*command, cwd=tmp_path).stdout
    assert "only with --for github" in run_grader(*command, "--modules", cwd=tmp_path).stderr


DISGUISES = {
    "as it is": lambda code: code,
    "with CRLF": lambda code: code.replace("\n", "\r\n"),
    "commented out": lambda code: textwrap.indent(code, "# "),
    "in a notebook": lambda code: notebook(code).decode(),
    "commented out in a notebook": lambda code: notebook(textwrap.indent(code, "# ")).decode(),
    "in a string in a notebook": lambda code: notebook(f"exec({code!a})").decode(),
    "packed in a notebook": lambda code: notebook(f'"{pack(ascii(code))}"').decode(),
}


@pytest.mark.parametrize("disguise", DISGUISES)
@pytest.mark.parametrize(
    "secret",
    [
        "solutions/bpe/decode.py",
        "solutions/bpe/mistakes/encode_longest_match.py",
        "tests/hidden/bpe/test_decode.py",
    ],
)
def test_secret_code_is_found_however_it_was_pasted(secret, disguise):
    text = DISGUISES[disguise]((REPO / secret).read_text(encoding="utf-8"))
    with pytest.raises(UserError, match=r"notes\.txt would give students"):
        refuse_leaks(BPE, {"notes.txt": text.encode()})


def test_short_code_is_a_leak_only_under_its_own_name(tmp_path):
    mistake = "def total(times):\n    return None"
    assignment = shop(tmp_path, {"solutions/shop/mistakes/total_none.py": mistake})
    assert "return None" in unpacked(handout(assignment))
    with pytest.raises(UserError, match=r"total_none\.py"):
        refuse_leaks(assignment, {"notes.txt": mistake.encode()})


def test_a_renamed_solution_in_the_toolkit_is_refused(tmp_path):
    for folder in ("exercises", "solutions/bpe", "tests/visible/bpe"):
        shutil.copytree(REPO / folder, tmp_path / folder)
    shutil.copy(REPO / "course.toml", tmp_path)
    renamed = re.sub(r"\b(merged?|ids|i)\b", r"my_\1", solved()[1])
    with (tmp_path / "exercises/drawing.py").open("a", encoding="utf-8") as toolkit:
        toolkit.write(renamed)
    with pytest.raises(UserError, match=r"code of merge in .*merge\.py"):
        handout(load_assignment(tmp_path, "bpe"))


NUMBERS = st.sampled_from([0, 1, 1 + 1e-7, 1.001, -1.0, 1e-13, 1e9, float("inf"), float("nan")])


@settings(derandomize=True, database=None, max_examples=200)
@given(NUMBERS, NUMBERS, st.sampled_from([None, 0.01]), st.sampled_from([None, 0.5]))
@example(1.001, 1, None, None)
def test_approx_agrees_with_pytests(actual, expected, rel, absolute):
    for wrap in (lambda it: it, lambda it: [it, 2], lambda it: {"key": it}):
        ours = wrap(actual) == small_pytest.approx(wrap(expected), rel, absolute)
        assert ours == (wrap(actual) == pytest.approx(wrap(expected), rel, absolute))
