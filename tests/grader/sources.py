"""Small assignments in nbgrader's and Otter's formats, and ways to fill them in."""

import copy

import nbformat
from nbformat.v4 import new_code_cell, new_markdown_cell, new_notebook, new_output, new_raw_cell

from grader.course.config import load_assignment

SECRET = "987654"  # occurs only in hidden tests


def role(cell, name, **fields):
    cell.metadata.nbgrader = {"grade_id": name, "schema_version": 3, **fields}
    return cell


def answer(name, source):
    return role(new_code_cell(source), name, solution=True)


def graded(name, source, points=1):
    return role(new_code_cell(source), name, grade=True, points=points)


def hidden(source):
    return f"### BEGIN HIDDEN TESTS\n{source}\n### END HIDDEN TESTS"


def shapes():
    """An nbgrader notebook with 8.5 points for tests, and 5 to give by hand."""
    area = "def area(w, h):\n    ### BEGIN SOLUTION\n    return w * h\n    ### END SOLUTION"
    uses = "del area\ntry:\n    square(2)\nexcept NameError:\n    pass\nelse:\n    assert False"
    return [
        role(new_code_cell("import math\nUNIT = 10"), "given", locked=True),
        answer("a", area),
        graded("area", "assert area(2, 3) == 6\n" + hidden(f"assert area({SECRET}, 2) == 1975308")),
        answer("b", "def square(side):\n    return area(side, side)"),
        graded("square", "sides = [2, 3]\nassert [square(side) for side in sides] == [4, 9]", 1.5),
        graded("uses", hidden(uses)),
        new_markdown_cell("Read the width."),
        answer("c", "x = int(open('data/width.txt').read()) * UNIT"),
        graded("width", "assert math.isclose(x, 70)", 2),
        new_markdown_cell("Now count the sides."),
        answer("d", "x = [1, 2, 3]"),
        graded("partly", "len(sides) * 0 + sum(n in x for n in (1, 2, 3))", 3),
        new_markdown_cell("Why?"),
        role(new_markdown_cell("Because."), "why", solution=True, grade=True, points=2),
        role(
            new_markdown_cell(
                "Draw.\n=== BEGIN MARK SCHEME ===\nBecause.\n=== END MARK SCHEME ==="
            ),
            "draw",
            task=True,
            points=3,
        ),
    ]


def block(name, *cells, config=""):
    return [new_raw_cell(f"# BEGIN {name}\n{config}"), *cells, new_raw_cell(f"# END {name}")]


def case(source, output=None):
    shown = [new_output("execute_result", {"text/plain": output})] if output else []
    return new_code_cell(source, outputs=shown)


def question(config, solution, *cases):
    answers = block("SOLUTION", new_code_cell(solution))
    tests = block("TESTS", *cases) if cases else []
    return block("QUESTION", new_markdown_cell(f"Do {config}"), *answers, *tests, config=config)


def dice():
    """An Otter master with 6 points for tests, and 2 to give by hand."""
    secret = (
        f'""" # BEGIN TEST CONFIG\nhidden: true\npoints: 2\n""" # END TEST CONFIG\ndouble({SECRET})'
    )
    essay = block("SOLUTION", new_markdown_cell("Because."))
    return [
        new_raw_cell("# ASSIGNMENT CONFIG\ngenerate:\n  seed: 42"),
        new_code_cell("import random"),
        *question(
            "name: q1\npoints: 3",
            "def double(n):\n    return 2 * n # SOLUTION",
            case("double(2) == 4", "True"),
            case("print('got') or double(3)", "got\n6"),
            case(secret, "1975308"),
        ),
        *question("name: q2", "x = random.randint(1, 100) # SOLUTION", case("# HIDDEN\nx", "82")),
        *question(
            "name: q3\npoints: 2\nall_or_nothing: true",
            "# BEGIN SOLUTION\nx = [5, 7]\n# END SOLUTION",
            case("assert len(x) == 2"),
            case("# HIDDEN\nassert sum(x) == 12"),
        ),
        *block(
            "QUESTION",
            new_markdown_cell("Why?"),
            *essay,
            config="name: q4\nmanual: true\npoints: 2",
        ),
    ]


def write_course(root, settings="", **notebooks):
    """A course whose assignment `ps` has these notebooks."""
    (root / "ps/data").mkdir(parents=True)
    (root / "ps/data/width.txt").write_text("7")
    for name, cells in notebooks.items():
        nbformat.write(new_notebook(cells=cells), root / f"ps/{name}.ipynb")
    (root / "course.toml").write_text(f'[assignments.ps]\nsource = "ps"\n{settings}')
    return load_assignment(root, "ps")


def filled(assignment, name, *changes):
    """The solution as a student hands it in. A change is a text in a cell, and its new source."""
    source = assignment.notebooks.notebooks[name]
    notebook = copy.deepcopy(source.handout)
    for index, (cell, code) in enumerate(zip(notebook.cells, source.solution)):
        cell.source = code if code and index not in source.locked else cell.source
    for text, new in changes:
        (cell,) = (cell for cell in notebook.cells if text in cell.source)
        if new is None:
            notebook.cells.remove(cell)
        else:
            cell.source = new
    return {name: nbformat.writes(notebook).encode()}
