"""Which of a student's notebooks is which, and where in it each test belongs."""

import ast
import functools
from dataclasses import dataclass, field
from pathlib import PurePosixPath
from typing import NamedTuple

from grader.course.notebooks.records import Question, SourceNotebook
from grader.errors import Unreadable
from grader.judge.notebooks.code import parse
from grader.result import Cell
from grader.submissions.files import Files
from grader.submissions.notebook import read_cells
from grader.submissions.places import places_in
from grader.submissions.work import MAX_FAULTS_SHOWN, Work

LEAST_LIKENESS = 1 / 4  # the share of a handout's cells that a version of it still has


class _Version(NamedTuple):
    """A file that may be the student's work on one of the assignment's notebooks."""

    is_handout: bool  # filled in, as opposed to untouched or to some other notebook
    own_cells: int  # of code that the student wrote or changed
    work: Work


def choose(files: Files, notebooks: dict[str, SourceNotebook]) -> tuple[dict[str, Work], list[str]]:
    """The student's version of each notebook that they handed in, and what could not be read."""
    names = [name for name in files if name.lower().endswith(".ipynb")]
    names = names or [name for name in files if b'"cell_type"' in files[name]]
    names = names or [name for name in files if name.lower().endswith(".py")]
    found: dict[str, list[_Version]] = {}
    damaged = []
    for path in map(PurePosixPath, sorted(names, key=lambda name: (name.count("/"), name))):
        try:
            work = Work(str(path), str(path.parent), read_cells(path.name, files[str(path)]))
        except Unreadable as error:
            damaged.append(str(error))
            continue
        likeness = {name: len(places_in(work.cells, each)) for name, each in notebooks.items()}
        name = max(notebooks, key=lambda name: (likeness[name], name == path.name))
        given = {cell.source.strip() for cell in notebooks[name].handout.cells}
        own = sum(cell.source.strip() not in given for cell in work.cells if cell.is_code)
        is_alike = likeness[name] > len(given) * LEAST_LIKENESS or name == path.name
        if all(cell.source.strip() in given or not cell.source for cell in work.cells):
            work.concerns.append(f"{path} is the untouched handout. Is it the right file?")
        if is_alike or len(notebooks) == 1:
            found.setdefault(name, []).append(_Version(is_alike and own > 0, own, work))
    del damaged[MAX_FAULTS_SHOWN:]
    best = {name: _best(name, versions) for name, versions in found.items()}
    started = [version for version in best.values() if version.own_cells]
    if not best or (damaged and len(started) < len(notebooks)):  # the work may be in that file
        listed, wanted = ", ".join(sorted(files)[:5]) or "nothing", ", ".join(notebooks)
        raise Unreadable(" ".join(damaged) or f"Found {listed}, but not {wanted}.")
    return {name: version.work for name, version in best.items()}, damaged


def _best(name: str, versions: list[_Version]) -> _Version:
    best, *others = sorted(versions, key=lambda version: version[:2], reverse=True)
    work = best.work
    if any(other.own_cells for other in others):
        work.notes.append(f"Graded {work.file}: of the files submitted, it has the most answers.")
    for rival in (other.work for other in others[:1] if other.is_handout):
        if rival.cells != work.cells:
            work.concerns.append(f"Toss-up: graded {work.file}, but {rival.file} has answers too.")
    if best.own_cells and not best.is_handout:
        work.concerns.append(f"{work.file} is not like {name}. Is it work for this assignment?")
    return best


@dataclass
class Layout:
    """The cells to run. The kernel pauses before some, for the tests of their questions."""

    cells: list[Cell] = field(default_factory=list)
    questions: dict[int, Question] = field(default_factory=dict)
    kept: dict[int, tuple[ast.stmt, ...]] = field(default_factory=dict)  # what those cells hold
    work_ends: int = 0  # from this cell on, the student has written nothing


def lay_out(cells: list[Cell], notebook: SourceNotebook, lasting: set[ast.stmt]) -> Layout:
    """A test whose cell is gone goes before the next cell of the handout that is still there.

    After a test, its visible part runs in the notebook, and then its `lasting` hidden statements.
    """
    matches, handout = places_in(cells, notebook), notebook.handout.cells
    locked = {matches[index]: handout[index].source for index in notebook.locked & matches.keys()}
    waiting: dict[int, list[Question]] = {}  # by the student's cell that comes after them
    for question in filter(lambda question: question.tests, notebook.questions):
        later = (matches[index] for index in sorted(matches) if index > question.cell)
        own = matches.get(question.cell)
        waiting.setdefault(next(later, len(cells)) if own is None else own + 1, []).append(question)
        if own is not None and notebook.tests_are_cells:
            locked[own] = ""
    layout, given = Layout(), {cell.source.strip() for cell in handout}
    seeding = [Cell(label="the seed", source=notebook.seeding)] * bool(notebook.seeding)
    for index, cell in enumerate([*cells, Cell(label="", source="")]):
        for question in waiting.get(index, []):
            layout.cells += seeding
            layout.questions[len(layout.cells)] = question
            test = question.tests[0]
            kept = parse(test.visible if notebook.tests_are_cells else "")
            kept += tuple(node for node in parse(test.source) if node in lasting)
            layout.kept[len(layout.cells)] = kept
            layout.cells.append(Cell(label=f"the test {question.title}", source=_quietly(kept)))
        source = locked.get(index, cell.source)
        if cell.is_code and source.strip() and not cell.is_ignored:
            layout.cells += [*seeding, Cell(label=cell.label, source=source)]
            layout.work_ends = layout.work_ends if source.strip() in given else len(layout.cells)
    return layout


@functools.cache
def _quietly(nodes: tuple[ast.stmt, ...]) -> str:
    """Part of a test as one statement that never fails, since later cells may use its variables."""
    ignore = ast.ExceptHandler(ast.Name("Exception"), None, [ast.Pass()])
    attempts: list[ast.stmt] = [ast.Try([node], [ignore], [], []) for node in nodes]
    return ast.unparse(ast.If(ast.Constant(True), attempts or [ast.Pass()], []))
