"""A made-up class: filled-in handouts, each with code of its own."""

import ast
import copy
import random
from functools import cache
from pathlib import Path

import nbformat
from nbclient import NotebookClient

from benchmarks.measure import REPO
from grader.answers.statements import defined_name
from grader.course.config import Assignment, load_assignment
from grader.course.solutions import Variant, variants
from grader.course.source import parse

BPE = load_assignment(REPO, "bpe")
HANDOUT = REPO / "exercises" / "bpe.ipynb"
PREFIXES = ["my", "the", "cur", "this", "tmp", "our", "a", "bpe", "local", "working"]
MISTAKES_EACH = [1, 1, 1, 2]  # among the students who have any

Answers = dict[str, str]  # each exercise's cell


def write_class(
    folder: Path, size: int, wrong: float = 1 / 3, *, bare: Assignment | None = None
) -> Path:
    """Write `size` notebooks, of which the share `wrong` have mistakes: always the same ones.

    They are bpe handouts or, given `bare`, that assignment's answers with nothing around them.
    """
    folder.mkdir(parents=True)
    for number, answers in enumerate(_draw_class(bare or BPE, size, wrong)):
        notebook = _bare(answers) if bare else _filled(_finished_handout(), answers)
        nbformat.write(notebook, folder / f"s{number:04}.ipynb")
    return folder


def _draw_class(assignment: Assignment, size: int, wrong: float) -> list[Answers]:
    chance = random.Random(assignment.seed)
    alternatives = variants(assignment, "alternatives")
    mistakes = variants(assignment, "mistakes")
    mistaken = set(chance.sample(range(size), round(size * wrong)))
    drawn: dict[str, Answers] = {}
    while len(drawn) < size:
        count = chance.choice(MISTAKES_EACH) if len(drawn) in mistaken else 0
        made = {mistake.exercise: mistake for mistake in chance.sample(mistakes, count)}
        answers = {}
        for name, exercise in assignment.exercises.items():
            variant = made.get(name) or chance.choice(
                [None, *(other for other in alternatives if other.exercise == name)]
            )
            # Other code can loop for ever on a wrong helper, and Otter would never finish.
            if made.keys() & exercise.uses:
                variant = None
            answers[name] = _answer(assignment, name, variant, chance)
        drawn[repr(answers)] = answers  # the same code twice is one student
    return list(drawn.values())


def _answer(
    assignment: Assignment, exercise: str, variant: Variant | None, chance: random.Random
) -> str:
    """A solution as a cell: without its hint or sibling imports, and with other variable names."""
    changes = _statements(assignment, variant.path) if variant else []
    replaced = set(map(defined_name, changes)) - {None}
    reference = _statements(assignment, assignment.solutions / f"{exercise}.py")
    body = [node for node in reference if defined_name(node) not in replaced] + changes
    for statement in body:
        if isinstance(statement, ast.FunctionDef):
            _rename_variables(statement, chance)
    return ast.unparse(ast.Module(body, []))


def _statements(assignment: Assignment, path: Path) -> list[ast.stmt]:
    tree = parse(path)
    return [
        statement
        for statement in tree.body[bool(ast.get_docstring(tree)) :]
        if not (isinstance(statement, ast.ImportFrom) and statement.module in assignment.exercises)
    ]


def _rename_variables(function: ast.FunctionDef, chance: random.Random) -> None:
    nodes = list(ast.walk(function))
    names = [node for node in nodes if isinstance(node, ast.Name)]
    variables = {name.id for name in names if isinstance(name.ctx, ast.Store)}
    variables -= {node.arg for node in nodes if isinstance(node, ast.arg)}
    for node in nodes:
        if isinstance(node, ast.Global | ast.Nonlocal):
            variables -= set(node.names)
    renamed = {old: f"{chance.choice(PREFIXES)}_{old}" for old in sorted(variables)}
    for name in names:
        name.id = renamed.get(name.id, name.id)


@cache
def _finished_handout() -> nbformat.NotebookNode:
    """The handout, solved and run: students hand in its pictures and other outputs too."""
    answers = {name: _answer(BPE, name, None, random.Random(0)) for name in BPE.exercises}
    solved = _filled(nbformat.read(HANDOUT, as_version=4), answers)
    return NotebookClient(solved, extra_arguments=["--log-level=ERROR"]).execute()


def _filled(handout: nbformat.NotebookNode, answers: Answers) -> nbformat.NotebookNode:
    notebook = copy.deepcopy(handout)
    for name, exercise in BPE.exercises.items():
        start = f"\ndef {exercise.defines[0]}("
        (cell,) = (c for c in notebook.cells if c.cell_type == "code" and start in f"\n{c.source}")
        cell.source = answers[name]
    return notebook


def _bare(answers: Answers) -> nbformat.NotebookNode:
    notebook: nbformat.NotebookNode = nbformat.v4.new_notebook()
    notebook.cells = [nbformat.v4.new_code_cell(answer) for answer in answers.values()]
    return notebook
