"""nbgrader's format: each cell's role is in its metadata, and comments mark regions in it."""

import copy
import re

from grader.course.notebooks.records import (
    CellTest,
    Node,
    Question,
    SourceNotebook,
    identifier,
    numbered,
    without_regions,
)

CODE_STUB, TEXT_STUB = "# YOUR CODE HERE\nraise NotImplementedError()", "YOUR ANSWER HERE"


def read(notebook: Node, where: list[str]) -> SourceNotebook:
    """Turn `notebook` into its handout, and keep what is taken out."""
    code = [cell for cell in notebook.cells if cell.cell_type == "code"]
    answers = [cell.source for cell in code if cell.metadata.get("nbgrader", {}).get("solution")]
    answers += [cell.source for cell in code if "BEGIN SOLUTION" in cell.source]
    has_solution = not all(map(_is_blank, answers))
    found = SourceNotebook(notebook, [], [], has_solution, tests_are_cells=True)
    text: list[Node] = []
    for index, cell in numbered(notebook.cells, where):
        role, whole = cell.metadata.get("nbgrader", {}), cell.source
        is_answer, is_code = role.get("solution"), cell.cell_type == "code"
        if is_code and re.search(r"(?m)^\s*###\s*(HASHED\s+)?AUTOTEST", whole):
            raise ValueError(
                "AUTOTEST lines are not tests yet. Have nbgrader write them out, with "
                "`generate_assignment --source_with_tests`, and use those notebooks"
            )
        original = copy.deepcopy(cell)
        is_secret = is_answer and (has_solution or not is_code)
        cell.source = _for_students(whole, CODE_STUB if is_code else TEXT_STUB, is_secret)
        found.solution.append(whole if is_code else "")
        if is_answer or role.get("grade") or role.get("locked"):
            cell.metadata.deletable = False
        if not is_answer and (role.get("grade") or role.get("locked")):
            cell.metadata.editable = False
            found.locked.add(index)
        if role.get("grade") or role.get("task"):
            title, points = role["grade_id"], float(role["points"])
            question = Question(identifier(title), title, index)
            if is_code and not is_answer and not role.get("task"):
                question.tests = [CellTest(title, points, whole, cell.source)]
            else:
                question.by_hand, question.span = points, int(bool(is_answer))
                question.model_answer = [original] * (whole != cell.source)
                question.text = text if is_answer else [cell]
            found.questions.append(question)
        if cell.cell_type == "markdown" and not is_answer:
            text = [cell]
        elif not (is_answer or role.get("grade")) and "image/" in str(cell.get("outputs")):
            text = text + [original] * (whole == cell.source)  # it shows the question's picture
    return found


def _for_students(source: str, stub: str, is_secret: bool) -> str:
    if is_secret and "BEGIN SOLUTION" not in source:
        return stub
    source = without_regions(source, "BEGIN SOLUTION", "END SOLUTION", stub)
    source = without_regions(source, "BEGIN HIDDEN TESTS", "END HIDDEN TESTS")
    return without_regions(source, "BEGIN MARK SCHEME", "END MARK SCHEME")


def _is_blank(source: str) -> bool:
    return "BEGIN SOLUTION" not in source and CODE_STUB in re.sub(r"\n\s+", "\n", source)
