"""Finding the answers to mark, and the outputs that go with them."""

import base64
import copy

import pytest
import sources
from classes import RIGHT
from essays import answered, cell_for, handout, saved, write_course
from nbformat.v4 import new_code_cell, new_markdown_cell, new_notebook, new_output

from grader.course.config import load_assignment
from grader.errors import UserError
from grader.judge.session import open_judge
from grader.protocol.display import LEFT_OUT, MOST_FIGURES, NOTE
from grader.release.course_copy import private_copy, public_copy
from grader.release.notebook import handout as released
from grader.reports.markup import markdown, prose
from grader.result import Cell
from grader.submissions.by_hand import HandMarked
from grader.submissions.files import write_files
from grader.submissions.notebook import read_cells
from grader.submissions.work import Work

MINE = "It is twice a whole number."


@pytest.fixture(scope="module")
def assignment(tmp_path_factory):
    return write_course(tmp_path_factory.mktemp("course"), 'packages = ["matplotlib", "pandas"]')


@pytest.fixture(scope="module")
def blank(assignment):
    return handout(assignment)


@pytest.fixture(scope="module")
def judge(assignment):
    with open_judge(assignment) as judge:
        yield judge


def answers(assignment, content, name="work.ipynb", notebook="", files=None):
    work = Work(name, ".", read_cells(name, content))
    results = HandMarked(assignment, wanted=True).results(work, files or {}, {}, notebook)
    return {each.name: each.answer for each in results}


def texts(answer):
    return [cell.source for cell in answer.cells]


def retype(cells, at):
    cells[at] = new_markdown_cell(MINE)


def retype_at_the_end(cells, at):
    del cells[at]
    cells.append(new_markdown_cell(MINE))


def add_below(cells, at):
    cells[at].source = "*Write your answer here, in place of this line.*"
    cells.insert(at + 1, new_markdown_cell(MINE))


def move_to_the_top(cells, at):
    cells.insert(0, cells.pop(at))


def lose_the_question(cells, at):
    del cells[at - 2 : at]


def lose_all_metadata(cells, at):
    for cell in cells:
        cell.metadata.clear()


def copy_for_the_next_question(cells, at):
    cells[at + 3] = copy.deepcopy(cells[at])
    cells[at + 3].update(source="A line.", id="copy")


def leave_the_handout(cells, at):
    cells[:] = [new_code_cell(RIGHT.decode()), new_markdown_cell(MINE)]


@pytest.mark.parametrize(
    "change",
    [
        *(retype, retype_at_the_end, add_below, move_to_the_top, lose_the_question),
        *(lose_all_metadata, copy_for_the_next_question, leave_the_handout),
    ],
)
def test_an_answer_is_found_wherever_it_went(assignment, blank, change):
    tidy = answered(blank, essay=MINE)
    notebook = copy.deepcopy(tidy)
    change(notebook.cells, notebook.cells.index(cell_for(notebook, "essay")))
    found = answers(assignment, saved(notebook))
    assert texts(found["essay"]) == [MINE]
    assert found["essay"].is_misplaced == (change is retype_at_the_end)
    assert found["essay"].stamp == answers(assignment, saved(tidy))["essay"].stamp
    if change is copy_for_the_next_question:
        assert texts(found["plot"]) == ["A line."]


def test_an_answer_in_the_question_s_own_cell_or_in_a_script_is_found(assignment, blank):
    notebook = answered(blank)
    (asking,) = (cell for cell in notebook.cells if "even?" in cell.source)
    asking.source += f"\n{MINE}"
    assert texts(answers(assignment, saved(notebook))["essay"]) == [asking.source]
    script = RIGHT + f"\n# %% [markdown]\n# {MINE}\n".encode()
    assert texts(answers(assignment, script, "work.py")["essay"]) == [MINE]
    commented = RIGHT + f"# {MINE}\n".encode()
    assert texts(answers(assignment, commented, "work.py")["essay"]) == [commented.decode()]


def test_what_is_alike_and_what_is_blank(assignment, blank):
    def likeness(**written):
        notebook = answered(blank, **written)
        notebook.cells.insert(1, new_markdown_cell("Name: A Student"))
        return answers(assignment, saved(notebook))["essay"].likeness

    assert likeness() == likeness(essay=" \n") == "blank"
    assert likeness(essay="a  b\nc ") == likeness(essay="a b c") != likeness(essay="a b C")


def test_a_mark_is_tied_to_the_code_that_draws_but_not_to_other_answers(assignment, blank):
    def stamps(**written):
        found = answers(
            assignment, saved(answered(blank, **{"essay": MINE, "plot": "1"} | written))
        )
        return found["essay"].stamp, found["plot"].stamp

    essay, plot = stamps()
    assert stamps(essay="Other.")[0] != essay and stamps(essay="Other.")[1] == plot
    assert stamps(double=b"def double(n): ...")[0] == essay
    assert stamps(double=b"def double(n): ...")[1] != plot


def test_pasted_pictures_are_shown_and_others_are_named(assignment, blank):
    source = (
        "![](attachment:a%20b.png) ![](b.gif) <img src='data:image/png;base64,Qw=='> ![](c.png)"
    )
    notebook = answered(blank, essay=source)
    cell_for(notebook, "essay").attachments = {"a b.png": {"image/png": "QQ==\n"}}
    (cell,) = answers(assignment, saved(notebook), files={"b.gif": b"B"})["essay"].cells
    html = prose(cell)
    for picture in ("png;base64,QQ==", "gif;base64,Qg==", "png;base64,Qw=="):
        assert f'<img src="data:image/{picture}">' in html
    assert "not handed in: c.png" in html


@pytest.mark.parametrize(
    ("typed", "shown"),
    [
        (r"$\frac{a}{b}$", "<mfrac>"),
        (r"$\begin{aligned}a &= 1\end{aligned}$", "<mtable"),
        (r"$\begin{odd}a &= 1\end{odd}$", "<code>"),
        (r"$\cancel{x}$", 'notation="updiagonalstrike"'),
        ("a<b then c>d", "a&lt;b then c&gt;d"),
        (
            "<div>\n$a < b$ <!-- unseen -->\n</div>",
            "<mo>&lt;</mo><mi>b</mi></mrow></math> \n</div>",
        ),
        ("$$\nx_1 * y_1 * z\n$$", "<msub>"),
        ("\\begin{align}a &= b\\end{align}", "<mtable"),
        (
            "<b>low</b> `a<b` er</w> <|end|>",
            "<b>low</b> <code>a&lt;b</code> er&lt;/w&gt; &lt;|end|&gt;",
        ),
        (r"$\def\a{\a\a}\a$", r"<code>$\def\a{\a\a}\a$</code>"),
        (r"$\text{<img src=x onerror=alert(1)>}\href{javascript:x}{y}$", "<math"),
        ("[see](https://example.org) ❤️", "<a>see</a> <small>(https://example.org)</small> ❤️"),
    ],
)
def test_markup(typed, shown):
    html = markdown(typed)
    assert shown in html
    assert "href=" not in html and "<img" not in html.replace("<img>", "")


def test_a_picture_cannot_be_repeated_without_end():
    source = "![](attachment:a)" * 100
    cell = Cell(
        label="",
        source=source,
        pictures={"attachment:a": {"kind": "image/png", "content": "A" * 2**20}},
    )
    assert 2**20 < len(prose(cell)) < 17 * 2**20


@pytest.mark.parametrize(("name", "cells"), [("why", sources.shapes), ("q4", sources.dice)])
def test_nbgrader_s_and_otter_s_questions(tmp_path, name, cells):
    assignment = sources.write_course(tmp_path, one=cells())
    (asked,) = (each for each in assignment.notebooks.questions if each.name == name)
    assert [cell.source for cell in asked.text + asked.model_answer] == ["Why?", "Because."]
    stub = "YOUR ANSWER" if name == "why" else "Type your answer"

    def find(*changes):
        work = sources.filled(assignment, "one.ipynb", *changes)["one.ipynb"]
        return answers(assignment, work, notebook="one.ipynb")

    assert assignment.by_hand[name] == 2
    assert texts(find((stub, MINE))[name]) == [MINE]
    assert find()[name].likeness == "blank"
    if name == "why":  # a task with nothing below it is about all of the work
        assert "x = [1, 2, 3]" in texts(find()["draw"])


def outputs(judge, notebook):
    result = judge.grade("ann", {"work.ipynb": saved(notebook)})
    assert (result.score, result.max_score) == (10, 10), result.notes
    (plot,) = (each for each in result.by_hand if each.name == "plot")
    return [
        (each.kind, each.content) for cell in plot.answer.cells for each in cell.outputs
    ], result


def test_outputs_are_those_of_the_graded_run(judge, blank):
    code = """import pandas as pd, matplotlib.pyplot as plt
from IPython.display import clear_output
print("forgotten"); clear_output()
print("first", double(4))
plt.plot([1, 2]); plt.show()
print("second")
1 / 0
plt.bar([1], [2])
pd.DataFrame({"column": [7]})"""
    notebook = answered(blank, plot=code)
    cell_for(notebook, "plot").outputs = [new_output("stream", text="forged")]
    found, result = outputs(judge, notebook)
    kinds = ["text/plain", "image/png", "text/plain", "image/png", "text/html", NOTE]
    assert [kind for kind, _ in found] == kinds
    assert (found[0][1], found[2][1]) == ("first 8\n", "second\n")
    assert base64.b64decode(found[1][1]).startswith(b"\x89PNG") and found[1] != found[3]
    assert "<th>column</th>" in found[4][1] and "line 7: ZeroDivisionError" in found[5][1]
    record = result.model_dump(mode="json")["exercises"][-1]
    assert (record["by_hand"], record["score"], record["max_score"]) == (True, None, 5)


def test_what_is_overwritten_or_captured_is_not_kept(judge, blank):
    code = """for step in range(9999): print(f"step {step}", end="\\r")
print("\\ndone")
shown = display(0, display_id=True)
for step in range(150): shown.update(step)
kept.show()"""
    notebook = answered(blank, plot=code)
    notebook.cells.insert(0, new_code_cell("%%capture --no-stderr kept\nprint('later')"))
    found, result = outputs(judge, notebook)
    assert [content for _, content in found] == ["\rstep 9998\r\ndone\n", "149", "later\n"]
    assert result.cells[0].outputs == []


def test_other_cells_cannot_crowd_an_answer_out_and_what_is_left_out_is_said(judge, blank):
    noisy = f"""import matplotlib.pyplot as plt
for _ in range({MOST_FIGURES + 1}):
    plt.figure(figsize=(0.2, 0.2)).figimage([[0]]); plt.show()
for _ in range(9): display({{"text/plain": "x" * 10**6}}, raw=True)
print("y" * 10**7)"""
    notebook = answered(blank, plot="plt.plot([1]);")
    notebook.cells.insert(0, new_code_cell(noisy))
    found, result = outputs(judge, notebook)
    assert [kind for kind, _ in found] == ["image/png"]
    kept = result.cells[0].outputs
    assert sum(each.kind == "image/png" for each in kept) == MOST_FIGURES
    assert kept[-1].content == LEFT_OUT and sum(len(each.content) for each in kept) < 4.2e6


@pytest.mark.parametrize("fault", ["raise SystemExit", "__import__('os')._exit(1)"])
def test_an_output_that_cannot_be_drawn_costs_nothing(judge, blank, fault):
    code = f"class Odd:\n    def __repr__(self):\n        {fault}\nprint('kept')\nOdd()"
    found, result = outputs(judge, answered(blank, plot=code))
    assert found[0] == ("text/plain", "kept\n") and found[-1][0] == NOTE
    assert result.notes == []


def test_an_assignment_with_nothing_to_mark_keeps_no_output(tmp_path):
    cells = [cell for cell in sources.shapes() if cell.cell_type == "code"]
    assignment = sources.write_course(tmp_path, one=cells)
    with open_judge(assignment) as judge:
        result = judge.grade("ann", sources.filled(assignment, "one.ipynb", ("x = [1", "print(1)")))
    assert result.cells and not any(cell.outputs for cell in result.cells)


def test_an_assignment_may_have_nothing_but_questions_to_mark(tmp_path):
    assignment = sources.write_course(tmp_path, one=sources.shapes()[-3:])
    with open_judge(assignment) as judge:
        result = judge.grade("ann", sources.filled(assignment, "one.ipynb", ("YOUR ANSWER", MINE)))
        untouched = judge.grade("bo", sources.filled(assignment, "one.ipynb"))
    assert (result.score, result.concerns) == (0, [])
    assert untouched.concerns == ["one.ipynb is the untouched handout. Is it the right file?"]
    assert texts(result.by_hand[0].answer) == [MINE]


def test_students_get_the_question_and_never_the_model_answer(assignment, tmp_path):
    text = released(assignment)
    assert "Marked by hand, out of 10" in text and 'check(\\"essay' not in text
    assert "is whole" not in text + repr(public_copy(assignment))
    write_files(private_copy(assignment), tmp_path)
    assert load_assignment(tmp_path, "sums").by_hand == {"essay": 10, "plot": 5}


@pytest.mark.parametrize(
    ("table", "words"),
    [
        ("by_hand = -1", "by_hand"),
        ('by_hand = 1\ndefines = ["f"]', "has no tests"),
        ("", "`by_hand`"),
    ],
)
def test_a_faulty_question_is_refused(tmp_path, table, words):
    (tmp_path / "course.toml").write_text(f'[assignments.a.exercises.b]\ntitle = "B"\n{table}')
    with pytest.raises(UserError, match=words):
        load_assignment(tmp_path, "a")


def test_an_untouched_handout_is_flagged(judge, blank):
    result = judge.grade("ann", {"work.ipynb": saved(new_notebook(cells=blank.cells))})
    assert result.concerns == ["No exercise is answered. Is it the untouched handout?"]
    assert [each.answer.likeness for each in result.by_hand] == ["blank", "blank"]


def test_a_pointer_to_other_text_is_not_an_identical_answer(assignment, blank):
    def likeness(end):
        notebook = answered(blank, essay="See the end.")
        notebook.cells.append(new_markdown_cell(end))
        return answers(assignment, saved(notebook))["essay"].likeness

    assert likeness("One.") == likeness("One.") != likeness("Two.")


def test_a_notebook_that_otter_released_keeps_its_questions_even_if_reworded(tmp_path):
    texts = [
        "<!-- BEGIN QUESTION -->\n\n**1.** Why is it so? **(4 points)**",
        "_Type your answer here, replacing this text._",
        "<!-- END QUESTION -->\n\n<!-- BEGIN QUESTION -->\n\n**2.** And what would you do then?",
        "_Type your answer here, replacing this text._",
        "<!-- END QUESTION -->\n\n",
    ]
    given = new_notebook(
        cells=list(map(new_markdown_cell, texts)), metadata={"otter": {"tests": {}}}
    )
    write_files(
        {"one.ipynb": saved(given), "course.toml": b'[assignments.ps]\nsource = "one.ipynb"'},
        tmp_path,
    )
    assignment = load_assignment(tmp_path, "ps")
    assert assignment.by_hand == {"by_hand_1": 4, "by_hand_2": 1}
    given.cells[1].source, given.cells[3].source = "First.", "Second."
    given.cells[2].source = texts[2].replace("2.", "3.")
    given.cells += [
        new_markdown_cell("## Submission\n\nMake sure you have run"),
        new_code_cell("grader.export()"),
    ]
    found = answers(assignment, saved(given), notebook="one.ipynb")
    assert [[cell.source for cell in each.cells] for each in found.values()] == [
        ["First."],
        ["Second."],
    ]
