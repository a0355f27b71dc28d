"""The cells of a handout, from an assignment's stubs and lesson."""

import ast
from collections.abc import Iterator
from pathlib import Path
from typing import Any

import nbformat

from grader.course.config import Assignment
from grader.course.notebooks.records import Node, Question, SourceNotebook, checksum
from grader.course.source import source_text
from grader.errors import UserError
from grader.result import rounded

new: Any = nbformat.v4
SETUP = "set-up"  # the id of the cell that the release fills with the checker
_HOW_IT_WORKS = """\
## How this notebook works

Run a cell with **Shift+Enter**, and go from top to bottom, starting with the set-up cell below. \
In each exercise, replace the placeholder, such as `raise NotImplementedError`, with your answer. \
Run that cell, then the `check` under it. Keep the names as they are. Add any cells that you like.

- **To restart**, when a cell hangs or things make no sense: *Kernel > Restart Kernel* (Colab: \
*Runtime > Restart session*; VS Code: *Restart*). Your text stays, but Python forgets everything, \
so run the cells again from the top. If a browser tab is stuck, reload it.
- **To keep a copy**: save, then *File > Download*. Do it at every break if you work in a browser, \
which can wipe its storage at any time, and does when a private window closes.
- **To restore a copy**: on your course's site, *File > Restore a Copy* (Colab: *File > Upload \
notebook*; Jupyter and VS Code: open the file)."""
_SCRATCH = """\
## Scratch space

Try out your own ideas here. A cell that fails costs you no marks."""
_FINISH = """\
## Before you hand it in

1. Choose *Kernel > Restart Kernel and Run All Cells* (Colab: *Runtime > Restart session and run \
all*; VS Code: *Restart*, then *Run All*). That shows whether your work depends on a cell that you \
have since changed or deleted.
2. Read the summary below. It covers the visible tests only. The hidden tests hold you to the same \
rules on many more inputs, so read each exercise's rules once more.
3. Save, choose *File > Download*, and hand in that `.ipynb` file."""
_ANSWER_STUB = "*Write your answer here, in place of this line.*"


def read_lesson(assignment: Assignment) -> tuple[SourceNotebook, dict[str, str]]:
    """The handout, and the toolkit's module for each experiment that its cells import."""
    experiments: dict[str, str] = {}
    text, code = new.new_markdown_cell, new.new_code_cell

    def read(path: Path) -> list[Node]:
        return list(_read(path, assignment, experiments))

    def piece(name: str) -> list[Node]:
        path = assignment.stubs / "lesson" / f"{name}.py"
        return [cell for cell in read(path) if cell.source] if path.is_file() else []

    cells = [text(f"# {assignment.title}"), *piece("abstract"), text(_HOW_IT_WORKS)]
    cells += [code(id=SETUP), *piece("opening")]
    questions = []
    for name, exercise in assignment.outline.items():
        own = read(assignment.stubs / f"{name}.py")
        if exercise.by_hand is None:
            cells += [*(cell for cell in own if cell.source), code(f'check("{name}")')]
        else:
            *asking, answer = own if own[1:] else [*own, text()]
            answer.source = answer.source or _ANSWER_STUB * (answer.cell_type != "code")
            answer.metadata.grader = {"answer": name}
            worth = text(f"**Marked by hand, out of {rounded(exercise.by_hand)}.**")
            cells += [*asking, worth, answer]
            model = assignment.solutions / f"{name}.py"
            question = Question(name, name, len(cells) - 1, by_hand=exercise.by_hand, text=asking)
            question.model_answer = read(model) if model.is_file() else []
            questions.append(question)
        cells += piece(f"after_{name}")
    cells += [*piece("closing"), text(_FINISH), code("check()")]
    # Below the summary, since "Run All" stops at a cell that fails.
    cells += [text(_SCRATCH), code(), *piece("reading")]
    for cell in cells if questions else []:  # so that a text that you reword later is no answer
        cell.metadata.setdefault("grader", {})["given"] = checksum(cell.source)
    return SourceNotebook(new.new_notebook(cells=cells), [], questions, True), experiments


def handouts(assignment: Assignment) -> dict[str, SourceNotebook]:
    """Each notebook that students were given, whichever way the assignment is written."""
    if assignment.source:
        return assignment.notebooks.notebooks
    return {f"{assignment.name}.ipynb": read_lesson(assignment)[0]}


def _read(path: Path, assignment: Assignment, experiments: dict[str, str]) -> Iterator[Node]:
    """A file's cells, without imports of the course's modules. Adds to `experiments`."""
    import jupytext  # slow, and an assignment that is written as notebooks never needs it

    toolkit = {file.stem for file in assignment.toolkit}
    pieces = {file.stem for file in assignment.stubs.glob("lesson/*.py")}
    own_modules = {*assignment.exercises, *toolkit, *pieces}
    for cell in jupytext.reads(source_text(path), fmt="py:percent").cells:
        lines = cell.source.split("\n")
        for node in reversed(_statements(cell.source) if cell.cell_type == "code" else []):
            if isinstance(node, ast.ImportFrom) and node.module in own_modules:
                if any(alias.asname or alias.name == "*" for alias in node.names):
                    raise UserError(f"{path}: import from {node.module} by name, without `as`.")
                if node.module in toolkit:
                    experiments.update({alias.name: node.module for alias in node.names})
                del lines[node.lineno - 1 : node.end_lineno]
        make = new.new_code_cell if cell.cell_type == "code" else new.new_markdown_cell
        yield make("\n".join(lines).strip("\n"))


def _statements(source: str) -> list[ast.stmt]:
    try:
        return ast.parse(source).body
    except SyntaxError:  # the file as a whole is valid, so jupytext has uncommented a `%magic` line
        return []
