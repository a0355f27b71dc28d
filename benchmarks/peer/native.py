"""Release one notebook with its own tool, make four submissions, and grade them with that tool.

Run it in the folder that holds `source/a/`, with a Python that has nbgrader and Otter.
It writes `submitted/` and `native.json`: each submission's score in each test.
With the argument `again`, it only has Otter grade all that is in `submitted/`, to be timed.
"""

import ast
import copy
import json
import random
import subprocess
import sys
from pathlib import Path
from typing import Any

import nbformat

TOOLS = Path(sys.executable).parent
SWAPS = {
    ast.Add: ast.Sub,
    ast.Sub: ast.Add,
    ast.Mult: ast.Add,
    ast.Div: ast.Mult,
    ast.Pow: ast.Mult,
}
CONFIG = """c = get_config()
c.CourseDirectory.course_id = "course"
c.Execute.timeout = 600
c.Execute.startup_timeout = 600
c.Execute.iopub_timeout = 600
c.Execute.kernel_name = "python3"
"""
Verdicts = dict[str, dict[str, tuple[float, bool]]]  # a score, and whether the test passed


def read(path: Path) -> Any:
    return nbformat.read(path, 4)


def mutated(source: str, given: str, chance: random.Random) -> str:
    """One number, string or operator is changed, on a line that students were not given."""
    try:
        tree = ast.parse(source)
    except SyntaxError:
        return source
    lines, spots = source.split("\n"), []
    for node in ast.walk(tree):
        is_constant = isinstance(node, ast.Constant) and type(node.value) in (int, float, str)
        is_operator = isinstance(node, ast.BinOp) and type(node.op) in SWAPS
        if (is_constant or is_operator) and lines[node.lineno - 1] not in given:  # type: ignore[attr-defined]
            spots.append(node)
    if not spots or "while " in source:  # an endless loop would only measure the time limit
        return source
    spot: Any = chance.choice(spots)
    if isinstance(spot, ast.BinOp):
        spot.op = SWAPS[type(spot.op)]()
    else:
        spot.value += "x" if isinstance(spot.value, str) else 1
    return ast.unparse(tree)


def submit(name: str, blank: Any, solved: Any, answers: dict[int, str]) -> list[Path]:
    """The blank, the solution, and two in which about half of the answers have a mistake."""
    notebooks = {"blank": blank, "solution": solved}
    for seed in (1, 2):
        wrong = notebooks[f"wrong{seed}"] = copy.deepcopy(solved)
        chance = random.Random(seed)
        for index, given in answers.items():
            if chance.random() < 0.5 or len(answers) < 3:
                wrong.cells[index].source = mutated(wrong.cells[index].source, given, chance)
    paths = [Path(f"submitted/{student}/a/{name}") for student in notebooks]
    for path, notebook in zip(paths, notebooks.values()):
        path.parent.mkdir(parents=True, exist_ok=True)
        nbformat.write(notebook, path)
    return paths


def with_nbgrader(source: Path) -> Verdicts:
    from nbgrader.utils import determine_grade, is_grade, is_solution  # type: ignore[import-not-found]

    def verdict(cell: Any) -> tuple[float, bool]:
        cell.metadata.nbgrader.points = (points := cell.metadata.nbgrader.points) or 1e9
        score, most = determine_grade(cell)  # so that a test with no points can be seen to fail
        return min(score, points), score == most or (not points and score > 0)

    Path("nbgrader_config.py").write_text(CONFIG)
    if '"schema_version": 3' not in source.read_text():
        subprocess.run([TOOLS / "nbgrader", "update", source], check=True)
    subprocess.run([TOOLS / "nbgrader", "generate_assignment", "a", "--force"], check=True)
    blank = read(Path("release/a") / source.name)
    solved, answers = copy.deepcopy(blank), {}
    for index, (cell, original) in enumerate(zip(solved.cells, read(source).cells, strict=True)):
        if is_solution(cell):
            answers[index], cell.source = cell.source, original.source
    paths = submit(source.name, blank, solved, answers)
    subprocess.run([TOOLS / "nbgrader", "autograde", "a", "--force"], check=True)
    return {
        path.parts[1]: {
            cell.metadata.nbgrader.grade_id: verdict(cell)
            for cell in read(Path("autograded", *path.parts[1:])).cells
            if is_grade(cell) and not is_solution(cell) and cell.cell_type == "code"
        }
        for path in paths
    }


def with_otter(source: Path) -> Verdicts:
    options = ["--no-run-tests", "--no-pdfs"]
    options += [] if "# BEGIN QUESTION" in source.read_text() else ["--v0"]  # needs Otter 4
    subprocess.run([TOOLS / "otter", "assign", source, "dist", *options], check=True)
    blank, solved = (read(Path("dist", kind, source.name)) for kind in ("student", "autograder"))
    solved.metadata = blank.metadata  # or it would hold the hidden tests
    given = "\n".join(cell.source for cell in blank.cells)
    answers = {i: given for i, cell in enumerate(solved.cells) if "SOLUTION" in cell.source}
    return graded_by_otter(submit(source.name, blank, solved, answers))


def graded_by_otter(paths: list[Path]) -> Verdicts:
    """In one process, and without the container that `otter grade` starts for each student."""
    from otter.api import grade_submission  # type: ignore[import-not-found]

    (autograder,) = Path("dist/autograder").glob("*.zip")
    scores = {}
    for path in paths:
        files = grade_submission(str(path.resolve()), str(autograder.resolve()), quiet=True).results
        scores[path.parts[1]] = {
            f"{name} - {number}": (case.passed * case.test_case.points, case.passed)
            for name, file in files.items()
            for number, case in enumerate(file.test_case_results, start=1)
        }
    return scores


if __name__ == "__main__" and sys.argv[1:] == ["again"]:
    graded_by_otter(sorted(Path("submitted").glob("*/a/*.ipynb")))
elif __name__ == "__main__":
    (notebook,) = Path("source/a").glob("*.ipynb")
    tool = with_otter if "BEGIN QUESTION" in notebook.read_text() else with_nbgrader
    Path("native.json").write_text(json.dumps(tool(notebook)))
