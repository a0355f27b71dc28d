"""The handout: one notebook, made from an assignment's stubs and lesson."""

import hashlib
import json
from pathlib import Path
from typing import Any

from grader.course.config import Assignment
from grader.course.lesson import SETUP, new, read_lesson
from grader.errors import UserError
from grader.release import from_source
from grader.release.leaks import refuse_leaks
from grader.release.setup_cell import setup_cell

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
