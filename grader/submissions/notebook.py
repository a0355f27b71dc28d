"""The cells of a notebook or of a Python file, whatever state it was saved in."""

import ast
import importlib.util
import json
import re
import warnings
from contextlib import suppress

import nbformat

from grader.course.notebooks.records import checksum
from grader.errors import Unreadable
from grader.result import Cell
from grader.submissions.outputs import attachments_of, output_of

MOST_CELLS = 5000
MOST_CODE = 2_000_000  # characters
# Exports hide a cell that starts with a magic such as %%time: Colab's "Download .py" in comments,
# and nbconvert in a string. Colab also comments out a line such as `%time table = build()`.
_COLAB_NOTE = "# Commented out IPython magic"
_COLAB_CELL = re.compile(rf"{_COLAB_NOTE}.*\n(# %%\w.*\n(?:#.*\n?)*)\n?")
_NBCONVERT_CELL = re.compile(r"(?m)^get_ipython\(\)\.run_cell_magic(\(.*\))$")
_DISGUISES = {
    b"%pdf": "a PDF",
    b"<!doctype html": "a web page",
    b"<html": "a web page",
    b"pk\x03\x04": "a zip archive or an Office document",
    b"{\\rtf": "a rich-text document",
    b"version https://git-lfs": "a Git LFS pointer",
}


def read_cells(name: str, content: bytes) -> list[Cell]:
    """The cells of the file `name`. Raises `Unreadable`, with the cause, for any other bytes."""
    start = content[:1024].removeprefix(b"\xef\xbb\xbf").lstrip().lower()
    if not start:
        raise Unreadable(f"{name} is empty. Save it again and resubmit.")
    for magic, what in _DISGUISES.items():
        if start.startswith(magic):
            raise Unreadable(f"{name} is really {what}. Submit the notebook itself.")
    is_notebook = name.lower().endswith(".ipynb") or start.startswith(b"{")
    cells = _notebook(name, content) if is_notebook else [_script(name, content)]
    if (
        len(cells) > MOST_CELLS
        or sum(len(cell.source) for cell in cells if cell.is_code) > MOST_CODE
    ):
        raise Unreadable(
            f"{name} has over {MOST_CELLS:,} cells or {MOST_CODE:,} characters of code. "
            "Remove what the exercises do not need."
        )
    return cells


def cell_of(node: nbformat.NotebookNode) -> Cell:
    """A cell of the instructor's, with its pictures and its saved outputs."""
    outputs = list(filter(None, map(output_of, node.get("outputs", []))))
    cell = Cell(label="code", source=node.source, is_code=node.cell_type == "code")
    return cell.model_copy(update={"pictures": attachments_of(node), "outputs": outputs})


def _script(name: str, content: bytes) -> Cell:
    _refuse_conflict(name, content)
    try:
        source = _tidy(importlib.util.decode_source(content))
        return Cell(label=name, source=_with_magics_restored(source))
    except (SyntaxError, ValueError, LookupError) as error:
        raise Unreadable(f"{name} is not text in UTF-8. Save it as UTF-8 and resubmit.") from error


def _with_magics_restored(source: str) -> str:
    """An exported script, with each hidden cell as it was typed, between two `# %%` lines."""

    def uncomment(cell: re.Match[str]) -> str:
        return "# %%\n" + re.sub(r"(?m)^# ?", "", cell[1]).removesuffix("\n") + "\n# %%\n"

    def unquote(call: re.Match[str]) -> str:
        with suppress(SyntaxError, ValueError, TypeError, RecursionError, MemoryError):
            magic, options, body = ast.literal_eval(call[1])
            return _tidy(f"# %%\n%%{magic} {options}\n{body}\n# %%")
        return call[0]

    if _COLAB_NOTE in source:
        source = _COLAB_CELL.sub(uncomment, source).replace("\n# %time ", "\n%time ")
    return _NBCONVERT_CELL.sub(unquote, source)


def _notebook(name: str, content: bytes) -> list[Cell]:
    try:
        document = json.loads(content)
    except (ValueError, RecursionError) as error:
        _refuse_conflict(name, content)
        raise Unreadable(
            f"{name} is cut short or damaged: its JSON is not valid ({error}). "
            "Download it again and resubmit."
        ) from error
    try:
        found = [(cell.cell_type == "code", "".join(cell.source)) for cell in _cells(document)]
    except Exception as error:  # nbformat fails in many ways on what is not a notebook
        raise Unreadable(f"{name} is JSON, but has no notebook's cells in it.") from error
    cells = [
        Cell(label=f"cell {number}", source=_tidy(source), is_code=is_code)
        for number, (is_code, source) in enumerate(found, start=1)
    ]
    for cell, written in zip(cells, document.get("cells", [])):
        _add_marks(cell, written.get("metadata"))
        cell.pictures = attachments_of(written) if "attachments" in written else cell.pictures
    return cells


def _add_marks(cell: Cell, metadata: object) -> None:
    """Keep what a handout, ours or nbgrader's or Otter's, notes in a cell's metadata."""
    match metadata:
        case {"grader": {"given": given}}:
            cell.is_given = given == checksum(cell.source)
    match metadata:
        case {"nbgrader": {"grade_id": str(name)}} | {"grader": {"answer": str(name)}}:
            cell.marks = [name]
        case {"otter": {"ignore": True}}:
            cell.is_ignored = True
        case {"tags": [*tags]} if "otter_ignore" in tags:
            cell.is_ignored = True
        case {"otter": {"tests": [*names]}}:
            cell.marks = list(map(str, names))


def _cells(document: dict[str, list[dict[str, object]]]) -> list[nbformat.NotebookNode]:
    if "cells" in document:
        # Only the cells' text is kept, so that faults in outputs and metadata spoil nothing.
        bare = [
            {"cell_type": cell.get("cell_type"), "source": cell.get("source") or ""}
            for cell in document["cells"][: MOST_CELLS + 1]
        ]
        return list(nbformat.from_dict(bare))
    with warnings.catch_warnings(action="ignore"):
        return list(nbformat.convert(nbformat.reader.reads(json.dumps(document)), 4).cells)


def _refuse_conflict(name: str, content: bytes) -> None:
    marks = (rb"^<<<<<<< ", rb"^=======\r?$", rb"^>>>>>>> ")
    if all(re.search(mark, content, re.MULTILINE) for mark in marks):
        raise Unreadable(
            f"{name} has conflict markers (<<<<<<<) from an unfinished merge. "
            "Resolve the conflict and resubmit."
        )


def _tidy(source: str) -> str:
    """Unix line ends, and no lone surrogate, which no file or report could hold."""
    source = source.removeprefix("\ufeff").replace("\r\n", "\n").replace("\r", "\n")
    return source.encode(errors="replace").decode()
