"""The handout: a notebook made from an assignment's stubs and lesson, or else from its `source`."""

import hashlib
import json
from pathlib import Path
from typing import Any

from grader.course.config import Assignment
from grader.course.lesson import SETUP, new, read_lesson
from grader.errors import UserError
from grader.release.bundle import zipped
from grader.release.leaks import refuse_leaks
from grader.release.setup_cell import setup_cell
from grader.submissions.files import Files, write_files

# Jupyter and VS Code fold a cell by the first key, Colab by the second.
_FOLDED = {"jupyter": {"source_hidden": True}, "cellView": "form"}
_METADATA = {
    "kernelspec": {"name": "python3", "display_name": "Python 3", "language": "python"},
    "language_info": {"name": "python"},
}


def build(assignment: Assignment, out: Path) -> str:
    """Write a lone notebook into `out` as it is, and anything more as a zip. Says where it is."""
    files, listing = student_files(assignment), ""
    if len(files) > 1:
        listing = "".join(f"\n  {name}" for name in files)
        inside = {f"{assignment.name}/{name}": content for name, content in files.items()}
        files = {f"{assignment.name}.zip": zipped(inside)}
    ((name, content),) = files.items()
    path = out / name
    may_be_work = path.suffix != ".zip" and path.exists() and path.read_bytes() != content
    if may_be_work and not _is_untouched(path):
        raise UserError(
            f"{path} has been edited, or is another version. Move it away, or choose another --out."
        )
    write_files(files, out)
    return f"Wrote {path}. It is all that students need.{listing}"


def student_files(assignment: Assignment) -> Files:
    """The notebooks in which students work, with any data that those do not carry."""
    if assignment.source:
        return assignment.notebooks.public_files()
    return {f"{assignment.name}.ipynb": handout(assignment).encode()}


def handout(assignment: Assignment) -> str:
    """The notebook's text, the same whenever the course is. Refuses to hold a secret."""
    if assignment.source:
        raise UserError(
            f"{assignment.name} is written as notebooks, and has no site. Use --for notebook."
        )
    lesson, experiments = read_lesson(assignment)
    nodes = lesson.handout.cells
    for number, cell in enumerate(nodes, 1):
        if cell.id == SETUP:
            cell.source = setup_cell(assignment, experiments)
            cell.metadata.update(_FOLDED)
        cell.id = f"cell-{number}"
    metadata = _METADATA | {"grader": {"as_released": _digest(nodes)}}
    text: str = new.writes(new.new_notebook(cells=nodes, metadata=metadata)) + "\n"
    data = {str(path): (assignment.root / path).read_bytes() for path in assignment.data}
    refuse_leaks(assignment, {f"{assignment.name}.ipynb": text.encode("utf-8"), **data})
    return text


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
