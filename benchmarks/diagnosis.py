"""`python -m benchmarks.diagnosis [--half tuning]`: how well real learners' mistakes are explained.

`real_functions.toml` lists where each function is, our adapter, and its labels. Their code is
read from git clones in `--clones`, and runs only confined, as a submission.
"""

import json
import subprocess
import textwrap
import tomllib
from collections import Counter
from pathlib import Path
from typing import Any

import click

from benchmarks.locating import as_notebook, solution_cells
from benchmarks.measure import REPO
from grader.course.config import load_assignment
from grader.judge.session import open_judge
from grader.result import ExerciseResult

BPE = load_assignment(REPO, "bpe")
FIRST_OWN_CELL = 3  # after the reference, and our code that goes above theirs


def their_code(function: dict[str, Any], clones: Path) -> list[str]:
    """Each range of lines that makes up the function."""
    clone = clones / function["repo"].replace("/", "+")
    if not clone.exists():
        url = f"https://github.com/{function['repo']}"
        subprocess.run(["git", "clone", "--quiet", "--bare", url, clone], check=True)
    show = ["git", "-C", str(clone), "show", f"{function['commit']}:{function['path']}"]
    text = subprocess.check_output(show).decode()
    if "cell" in function:
        text = "".join(json.loads(text)["cells"][function["cell"]]["source"])
    lines = text.splitlines()
    return [
        textwrap.dedent("\n".join(lines[first - 1 : last])) for first, last in function["lines"]
    ]


def cells_of(function: dict[str, Any], clones: Path) -> list[str]:
    reference = "".join(solution_cells(BPE))
    return [reference, function["before"], *their_code(function, clones), function["after"]]


def as_shown(result: ExerciseResult) -> dict[str, Any]:
    """What the student is told, for someone to judge beside the code."""
    excerpts = result.clues.excerpts if result.clues else []
    return {
        "names": [{"name": hint.name, "hint": hint.hint} for hint in result.hints],
        "lines": [
            vars(suspect) | {"advice": excerpt.advice}
            for suspect, excerpt in zip(result.suspects, excerpts)
        ],
    }


def measures(function: dict[str, Any], result: ExerciseResult) -> dict[str, bool]:
    names = [hint.name for hint in result.hints]
    if function["right"]:
        told = bool(names or result.suspects or result.clues)
        return {
            "right": True,
            "right, and lost points or was told anything": told or not result.passed,
        }
    ranges = {f"cell {FIRST_OWN_CELL + n}": first for n, (first, _) in enumerate(function["lines"])}
    lines = [ranges[one.cell] + one.line - 1 for one in result.suspects if one.cell in ranges]
    not_false = function["true_names"] + function.get("vague_names", [])
    named = any(name in function["true_names"] for name in names)
    located = any(line in function["faulty_lines"] for line in lines)
    return {
        "wrong": True,
        "passed the tests": result.passed,
        "named truly": named,
        "shown a faulty line": located,
        "named truly, or shown a faulty line": named or located,
        "given a false name": any(name not in not_false for name in names),
        "shown lines, none of them faulty": bool(result.suspects) and not located,
    }


@click.command()
@click.option("--half", type=click.Choice(["tuning", "held-out"]), default="held-out")
@click.option("--clones", type=Path, default=REPO / ".benchmark/clones")
@click.option("--json", "record", type=Path, help="Write what each function was told to this file.")
@click.option("--jobs", type=int)
def main(half: str, clones: Path, record: Path | None, jobs: int | None) -> None:
    listed = tomllib.loads((REPO / "benchmarks/real_functions.toml").read_text("utf-8"))["function"]
    functions = {function["id"]: function for function in listed if function["half"] == half}
    work = [(name, as_notebook(cells_of(functions[name], clones))) for name in functions]
    tally: Counter[str] = Counter()
    shown = {}
    with open_judge(BPE) as judge:
        judge.require_confinement([clones])
        results = {result.student: result.exercises for result in judge.grade_all(work, jobs)}
    for name, function in functions.items():
        result = next(part for part in results[name] if part.name == function["exercise"])
        found, shown[name] = measures(function, result), as_shown(result)
        tally.update({measure: int(holds) for measure, holds in found.items()})
        if not function["right"]:
            names = [hint.name for hint in result.hints]
            print(name, names, [suspect.line for suspect in result.suspects], end=" ")
            print(
                *(measure for measure in found if found[measure] and "," not in measure), sep="; "
            )
    for measure, count in tally.items():
        print(f"{count:4} {measure}")
    if record:
        record.write_text(json.dumps(shown, indent=1), "utf-8")


if __name__ == "__main__":
    main()
