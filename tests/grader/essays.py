"""A course with two questions to mark, and notebooks that answer them."""

import copy

import nbformat
from classes import COURSE, RIGHT, put

from grader.course.config import load_assignment
from grader.course.lesson import SETUP, read_lesson

QUESTIONS = {
    "course.toml": COURSE["course.toml"]
    + """
[assignments.sums.exercises.essay]
title = "Why double?"
by_hand = 10

[assignments.sums.exercises.plot]
title = "A picture"
by_hand = 5
""",
    "exercises/sums/essay.py": "# %% [markdown]\n# Why is $2n$ even?\n",
    "exercises/sums/plot.py": "# %% [markdown]\n# Draw it.\n\n# %%\n# Your plot\n",
    "solutions/sums/essay.py": "# %% [markdown]\n# Because $\\frac{2n}{2}$ is whole.\n",
}


def write_course(root, settings=""):
    table = QUESTIONS["course.toml"].replace("due =", f"{settings}\ndue =")
    return load_assignment(put(root, COURSE | QUESTIONS | {"course.toml": table}), "sums")


def handout(assignment):
    """With a light set-up cell."""
    notebook = read_lesson(assignment)[0].handout
    (setup,) = (cell for cell in notebook.cells if cell.id == SETUP)
    setup.source = 'check = "".format'
    return notebook


def cell_for(notebook, name):
    (cell,) = (
        each for each in notebook.cells if each.metadata.get("grader", {}).get("answer") == name
    )
    return cell


def answered(blank, double=RIGHT, **answers):
    notebook = copy.deepcopy(blank)
    (stub,) = (cell for cell in notebook.cells if cell.source.startswith("def double"))
    stub.source = double.decode()
    for name, source in answers.items():
        cell_for(notebook, name).source = source
    return notebook


def saved(notebook):
    return nbformat.writes(notebook).encode()
