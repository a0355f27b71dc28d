"""The handout: one notebook, made from an assignment's stubs and lesson."""

import ast
import hashlib
import json
from collections.abc import Iterator
from pathlib import Path
from typing import Any

import jupytext
import nbformat

from grader.course.config import Assignment
from grader.errors import UserError
from grader.release import from_source
from grader.release.leaks import refuse_leaks
from grader.release.setup_cell import setup_cell, source_text

Cell = tuple[str, str]  # "code" or "markdown", and the source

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
# Jupyter and VS Code fold a cell by the first key, Colab by the second.
_FOLDED = {"jupyter": {"source_hidden": True}, "cellView": "form"}
_METADATA = {
    "kernelspec": {"name": "python3", "display_name": "Python 3", "language": "python"},
    "language_info": {"name": "python"},
}


def build(assignment: Assignment, out: Path) -> str:
    """Write the notebook into `out`, and say where it is."""
    if assignment.source:
        return from_source.build(assignment, out)
    path, content = out / f"{assignment.name}.ipynb", handout(assignment).encode("utf-8")
    if path.exists() and not _is_untouched(path):
        raise UserError(f"{path} has been edited. Move it away, or choose another --out.")
    out.mkdir(parents=True, exist_ok=True)
    path.write_bytes(content)
    return f"Wrote {path}. It is all that students need."


def handout(assignment: Assignment) -> str:
    """The notebook's text, the same whenever the course is. Refuses to hold a secret."""
    if assignment.source:
        raise UserError(
            f"{assignment.name} is written as notebooks, and has no site. Use --for notebook."
        )
    experiments: dict[str, str] = {}

    def lesson(piece: str) -> list[Cell]:
        path = assignment.stubs / "lesson" / f"{piece}.py"
        return list(_read(path, assignment, experiments)) if path.is_file() else []

    top = [("markdown", f"# {assignment.title}"), *lesson("abstract"), ("markdown", _HOW_IT_WORKS)]
    body = lesson("opening")
    for exercise in assignment.exercises:
        body += _read(assignment.stubs / f"{exercise}.py", assignment, experiments)
        body += [("code", f'check("{exercise}")'), *lesson(f"after_{exercise}")]
    body += [*lesson("closing"), ("markdown", _FINISH), ("code", "check()")]
    # Below the summary, since "Run All" stops at a cell that fails.
    body += [("markdown", _SCRATCH), ("code", ""), *lesson("reading")]
    cells = [*top, ("code", setup_cell(assignment, experiments)), *body]

    new: Any = nbformat.v4
    makers = {"code": new.new_code_cell, "markdown": new.new_markdown_cell}
    nodes = [makers[kind](source, id=f"cell-{i}") for i, (kind, source) in enumerate(cells, 1)]
    nodes[len(top)].metadata.update(_FOLDED)
    metadata = _METADATA | {"grader": {"as_released": _digest(nodes)}}
    text: str = new.writes(new.new_notebook(cells=nodes, metadata=metadata)) + "\n"
    data = {str(path): (assignment.root / path).read_bytes() for path in assignment.data}
    refuse_leaks(assignment, {f"{assignment.name}.ipynb": text.encode("utf-8"), **data})
    return text


def _read(path: Path, assignment: Assignment, experiments: dict[str, str]) -> Iterator[Cell]:
    """A file's cells, without imports of the course's modules. Adds to `experiments`."""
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
        if source := "\n".join(lines).strip("\n"):
            yield "code" if cell.cell_type == "code" else "markdown", source


def _statements(source: str) -> list[ast.stmt]:
    try:
        return ast.parse(source).body
    except SyntaxError:  # the file as a whole is valid, so jupytext has uncommented a `%magic` line
        return []


def _is_untouched(path: Path) -> bool:
    """Whether this is an earlier release, and so holds nobody's work."""
    try:
        notebook = json.loads(path.read_bytes())
        return bool(notebook["metadata"]["grader"]["as_released"] == _digest(notebook["cells"]))
    except (ValueError, LookupError, TypeError):
        return False


def _digest(cells: list[Any]) -> str:
    text = "".join("".join(cell["source"]) for cell in cells)
    return hashlib.sha256(text.encode("utf-8")).hexdigest()[:16]
