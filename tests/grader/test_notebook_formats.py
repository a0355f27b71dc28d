"""Reading nbgrader's and Otter's notebooks, and what is handed out of them."""

from contextlib import ExitStack

import nbformat
import pytest
from nbformat.v4 import new_code_cell, new_markdown_cell, new_raw_cell
from sources import (
    SECRET,
    answer,
    case,
    dice,
    graded,
    hidden,
    question,
    shapes,
    write_course,
)

from grader.course.config import load_assignment
from grader.course.notebooks.adoption import adopt
from grader.errors import UserError
from grader.release.notebook import build
from grader.submissions.discovery import discover
from grader.submissions.files import unpack, write_files


def points(assignment):
    questions = assignment.notebooks.questions
    return {each.name: [test.points for test in each.tests] or each.by_hand for each in questions}


def handout(assignment):
    (text,) = (
        data for name, data in assignment.notebooks.public_files().items() if ".ipynb" in name
    )
    nbformat.validate(notebook := nbformat.reads(text, 4))
    return text.decode(), [cell.source for cell in notebook.cells]


def test_nbgrader_s_cells_become_exercises_and_a_handout_without_secrets(tmp_path):
    assignment = write_course(tmp_path, shapes=shapes())
    tested = {"area": [1], "square": [1.5], "uses": [1], "width": [2], "partly": [3]}
    assert points(assignment) == tested | {"why": 2, "draw": 3}
    text, cells = handout(assignment)
    assert cells[1] == "def area(w, h):\n    # YOUR CODE HERE\n    raise NotImplementedError()"
    assert cells[-2:] == ["YOUR ANSWER HERE", "Draw."]
    assert not [secret for secret in (SECRET, "w * h", "Because", "del area") if secret in text]


def test_a_release_does_not_replace_a_notebook_that_differs(tmp_path):
    assignment, path = write_course(tmp_path, dice=dice()), tmp_path / "out/dice.ipynb"
    build(assignment, path.parent)
    build(assignment, path.parent)
    work = path.read_bytes().replace(b"x = ...", b"x = 1")
    path.write_bytes(work)
    for out in (path.parent, tmp_path / "ps"):  # a student's work, and the instructor's own
        with pytest.raises(UserError, match="Move it away"):
            build(assignment, out)
    assert path.read_bytes() == work


def test_a_handout_is_read_back_as_it_is(tmp_path):
    text, cells = handout(write_course(tmp_path / "whole", shapes=shapes()))
    released = write_course(tmp_path / "public", shapes=nbformat.reads(text, 4).cells)
    assert (handout(released)[1], released.notebooks.has_solution) == (cells, False)


def test_otter_s_blocks_become_exercises_and_a_handout_without_secrets(tmp_path):
    assignment = write_course(tmp_path, dice=dice(), draft=[new_code_cell("2 * n")])
    assert points(assignment) == {"q1": [0.5, 0.5, 2], "q2": [1], "q3": [1, 1], "q4": 2}
    text, cells = handout(assignment)
    assert {"def double(n):\n    ...", "x = ...", "...", 'grader.check("q1")'} <= set(cells)
    assert "double(2) == 4" in text
    assert not [secret for secret in (SECRET, "2 * n", "Because", "== 12") if secret in text]


@pytest.mark.parametrize(
    ("config", "given", "expected"),
    [
        ("", [None, None], [0.5, 0.5]),
        ("", [0, None], [0, 1]),
        ("", [2, None], [2, 0]),
        ("points: 5", [2, None, None], [2, 1.5, 1.5]),
        ("points: [1, 4]", [None, None], [1, 4]),
        ("points:\n  each: 2", [None, None], [2, 2]),
    ],
)
def test_otter_shares_out_a_question_s_points(tmp_path, config, given, expected):
    form = '""" # BEGIN TEST CONFIG\npoints: {}\n""" # END TEST CONFIG\nx'
    cases = [case("x" if each is None else form.format(each), "1") for each in given]
    cells = question(f"name: q\n{config}", "x = 1 # SOLUTION", *cases)
    assert points(write_course(tmp_path, one=cells)) == {"q": expected}


@pytest.mark.parametrize(
    ("solution", "blank"),
    [
        ("a, b = 1, 2 # SOLUTION", "a, b = ..."),
        ("table['k=1'].x = 42 #SOLUTION", "table['k=1'].x = ..."),
        ("plot(size=42) # SOLUTION", "..."),
        ("a == 42 # SOLUTION", "..."),
        ("a = 42 # SOLUTION NO PROMPT\nb = 1", "b = 1"),
        ("seed(42) # SEED\nprint(42) # IGNORE\nb = 1", "b = 1"),
        (
            "# BEGIN SOLUTION NO PROMPT\n42\n# END SOLUTION\n"
            '""" # BEGIN PROMPT\nb = ?\n""" # END PROMPT',
            "b = ?",
        ),
    ],
)
def test_otter_s_solution_lines(tmp_path, solution, blank):
    cells = question("name: q", solution, case("1", "1"))
    assert handout(write_course(tmp_path, one=cells))[1][2].strip() == blank


def test_otter_keeps_the_ignored_lines_of_a_test(tmp_path):
    test = case("def test(x):\n    assert x == 1\ntest(x) # IGNORE")
    assignment = write_course(tmp_path, one=question("name: q", "x = 1 # SOLUTION", test))
    assert assignment.notebooks.questions[0].tests[0].source == "assert x == 1"


def test_otter_s_older_format(tmp_path):
    cells = [
        new_markdown_cell("Add.\n```\nBEGIN QUESTION\nname: q1\npoints: 2\n```"),
        new_code_cell("x = 40 + 2 # SOLUTION"),
        case("## Test ##\nx > 0", "True"),
        case(f"## Hidden Test ##\nx < {SECRET}", "True"),
        new_markdown_cell("Why?\n```\nBEGIN QUESTION\nname: q2\nmanual: true\n```"),
        new_markdown_cell("**SOLUTION:** Because."),
    ]
    assignment = write_course(tmp_path, one=cells)
    assert points(assignment) == {"q1": [1, 1], "q2": 1}
    assert not [
        secret for secret in (SECRET, "40 +", "Because") if secret in handout(assignment)[0]
    ]


def test_every_faulty_notebook_is_named_with_its_cell(tmp_path):
    with pytest.raises(UserError) as refusal:
        write_course(
            tmp_path,
            one=[new_code_cell(""), answer("a", "### BEGIN SOLUTION\nx = 1")],
            two=[graded("t", "### AUTOTEST x")],
            three=[*question("name: q", "x = 1"), new_raw_cell("# END TESTS")],
        )
    for words in (
        "one.ipynb, cell 2: the region",
        "two.ipynb, cell 1: AUTOTEST",
        "three.ipynb, cell 7",
    ):
        assert words in str(refusal.value)


def test_a_lone_notebook_brings_the_files_that_it_names_and_keeps_hidden_ones_back(tmp_path):
    cells = [*shapes(), graded("more", hidden("import numpy, helper\nopen('key.txt')"))]
    write_course(tmp_path, shapes=cells)
    for name in ("key.txt", "helper.py", "grades.csv"):
        (tmp_path / "ps" / name).write_text("")
    files, tables = adopt(tmp_path / "ps/shapes.ipynb")
    names = ("shapes.ipynb", "data/width.txt", "key.txt", "helper.py")
    assert files.keys() == {"course.toml", *(f"source/shapes/{name}" for name in names)}
    assert tables["shapes"]["packages"] == ["numpy"]
    public = load_assignment(tmp_path, "ps").notebooks.public_files()
    assert public.keys() == {"shapes.ipynb", "data/width.txt", "grades.csv"}


def test_a_folder_that_only_hidden_tests_name_is_secret_whatever_its_files_are_called(tmp_path):
    write_course(tmp_path, shapes=[*shapes(), graded("more", hidden("open('keys/width.txt')"))])
    (tmp_path / "ps/keys").mkdir()
    for name in ("keys/width.txt", "keys/other.txt"):
        (tmp_path / "ps" / name).write_text("")
    source = load_assignment(tmp_path, "ps").notebooks
    assert source.data == ["data/width.txt"]
    assert source.private_data == ["keys/other.txt", "keys/width.txt"]


@pytest.mark.parametrize(
    "test", ["os.listdir('data/keys')", "open(f'data/keys/{n}')", "Path('data') / 'keys' / n"]
)
def test_a_secret_folder_may_lie_inside_a_public_one(tmp_path, test):
    both = [new_code_cell("open(f'{DATA}/maps/{n}')"), graded("m", hidden("glob('data/maps/*')"))]
    write_course(tmp_path, shapes=[*shapes(), *both, graded("more", hidden(test))])
    write_files({"data/keys/1": b"", "data/maps/1": b""}, tmp_path / "ps")
    source = load_assignment(tmp_path, "ps").notebooks
    assert source.data == ["data/maps/1", "data/width.txt"]
    assert source.private_data == ["data/keys/1"]


@pytest.mark.parametrize(
    ("listed", "public"), [("keys", ["keys/b.txt"]), ("keys/a.txt", ["keys/a.txt"])]
)
def test_listing_a_path_makes_only_that_name_public(tmp_path, listed, public):
    test = case("# HIDDEN\nopen('keys/a.txt').read()", "''")
    config = new_raw_cell(f"# ASSIGNMENT CONFIG\nfiles: [{listed}]")
    write_files({"keys/a.txt": b"", "keys/b.txt": b""}, tmp_path / "ps")
    cells = [config, *question("name: q", "x = 1 # SOLUTION", test)]
    source = write_course(tmp_path, one=cells).notebooks
    assert (source.data, len(source.private_data)) == (public, 1)


def test_no_answer_key_and_no_export_of_the_notebook_is_handed_out(tmp_path):
    write_course(tmp_path, shapes=[*shapes(), graded("more", hidden("open('data/key.txt')"))])
    for name in ("data/key.txt", "shapes.py", "shapes.HTML", "shapes.ipynb.bak", "shapes.csv"):
        (tmp_path / "ps" / name).write_text("")
    source = load_assignment(tmp_path, "ps").notebooks
    assert source.data == ["data/width.txt", "shapes.csv"]
    assert source.private_data == ["data/key.txt"]
    (tmp_path / "ps/draft.py").write_text("### BEGIN SOLUTION\nx = 1")
    with pytest.raises(UserError, match=r"draft\.py has `### BEGIN SOLUTION` in it"):
        adopt(tmp_path / "ps")


def test_a_course_with_markers_of_its_own_is_refused(tmp_path):
    write_course(tmp_path, shapes=shapes())
    config = tmp_path / "nbgrader_config.py"
    config.write_text("c.ClearHiddenTests.begin_test_delimeter = '### BEGIN HIDDEN TESTS'")
    assert list(adopt(tmp_path)[1]) == ["ps"]
    config.write_text("c.ClearHiddenTests.begin_test_delimeter = 'SECRET'")
    with pytest.raises(UserError, match="begin_test_delimeter"):
        adopt(tmp_path)


def test_nbgrader_s_collected_folder_gives_this_assignment_s_work_and_times(tmp_path):
    assignment = write_course(tmp_path, shapes=shapes())
    times = {
        "ann/ps": "2027-03-01 22:58:23.948203 UTC",
        "bo/ps": "soon",
        "di/ps": "2027-03-01 14:58:23 America/Los_Angeles",
        "ann/ps2": "",
        "cy/ps2": "",
    }
    for folder, time in times.items():
        files = {"shapes.ipynb": folder.encode(), "timestamp.txt": time.encode()}
        write_files(files, tmp_path / "submitted" / folder)
    found = discover([tmp_path / "submitted"], assignment, ExitStack())
    ann, bo, di = found.submissions
    assert di.receipt.submitted.isoformat() == "2027-03-01T14:58:23-08:00"
    assert (unpack(ann.entry).files["shapes.ipynb"], found.absent) == (b"ann/ps", ["cy"])
    assert ann.receipt.submitted.isoformat() == "2027-03-01T22:58:23.948203+00:00"
    assert (bo.receipt.submitted, len(bo.concerns)) == (None, 1)
