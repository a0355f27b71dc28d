"""Where each of a handout's cells is in a student's notebook."""

import re
from collections import Counter

from grader.course.notebooks.records import SourceNotebook
from grader.result import Cell

_CHECK = re.compile(r"""(?m)^[^#\n]*\.check\(\s*["'](.+?)["']""")
# What Otter adds when it releases a notebook: comments, points, and whole cells at the end.
_OTTERS = re.compile(
    r"<!-- (BEGIN|END) QUESTION -->|_Points:_ [\d.]+"
    r"|\A(## Submission\s+Make sure you have run|---\s+To double-check your work).*"
    r"|\A(# Save your notebook first[^\n]*\n)?grader\.(export|check_all)\([^\n]*\)\s*\Z",
    re.DOTALL,
)


def places_in(cells: list[Cell], notebook: SourceNotebook) -> dict[int, int]:
    """The student's cell for each of the handout's that can be recognised. Of copies, the last."""
    given = [bare(cell.source) for cell in notebook.handout.cells]
    copies = Counter(given)
    by_source = {bare(cell.source): index for index, cell in enumerate(cells)}
    by_mark = {mark: index for index, cell in enumerate(cells) for mark in cell.marks}
    places = {
        index: by_source[source]
        for index, source in enumerate(given)
        if source and source in by_source and copies[source] == 1
    }
    for index, cell in enumerate(notebook.handout.cells):
        theirs, ours = (cell.metadata.get(tool, {}) for tool in ("nbgrader", "grader"))
        if (mark := theirs.get("grade_id", ours.get("answer"))) in by_mark:
            places[index] = by_mark[mark]
    if not notebook.tests_are_cells:
        code = ((index, cell.source[:10_000]) for index, cell in enumerate(cells) if cell.is_code)
        by_mark |= {name: index for index, source in code for name in _CHECK.findall(source)}
    tested = (question for question in notebook.questions if question.tests)
    return places | {each.cell: by_mark[each.title] for each in tested if each.title in by_mark}


def bare(source: str) -> str:
    """A cell's text, as two cells are compared."""
    return _OTTERS.sub("", source).strip()
