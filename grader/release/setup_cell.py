"""The handout's first code cell, which carries the self-check, the experiments and the data."""

import ast
import base64
import contextlib
import importlib.util
import tempfile
from collections import Counter
from importlib.resources import files
from pathlib import Path
from typing import Any

from grader.course.config import Assignment
from grader.course.solutions import Variant, variants
from grader.course.source import parse
from grader.course.stubs import read_stubs
from grader.errors import UserError
from grader.judge.trusted import load
from grader.release.selfcheck.loader import set_up

MOST_DATA = 2**20  # bytes; more would make the notebook too large to be graded
RELEASE_SECONDS = 60  # for a call of the author's own code

_CELL = """\
# @title Set-up: run this cell first. There is no need to read it.
if "__grader__" in globals():
    {names} = "".format  # takes any arguments, and does nothing
else:
    exec({loader} + "set_up(*given)", {{"given": (globals(), {plan}, {{
{sources}
    }})}})
    print("Ready.")"""


def setup_cell(assignment: Assignment, experiments: dict[str, str]) -> str:
    """The cell's source. Its modules are strings, so that the grader spends no time on them."""
    names = ["check", *experiments]
    if taken := assignment.exercise_of.keys() & names:
        raise UserError(
            f"{assignment.root / 'course.toml'}: the handout needs the name {min(taken)} for "
            "itself or for an experiment, so no exercise can define it. Rename one of them."
        )
    sources = _engine_sources() | _course_sources(assignment)
    plan = _plan(assignment, experiments)
    with tempfile.TemporaryDirectory() as folder, contextlib.chdir(folder):
        _record_hints(assignment, plan, sources)
    return _CELL.format(
        names=" = ".join(names),
        loader=ascii(_engine_source("release.selfcheck.loader")),
        plan=ascii(plan),
        sources="\n".join(f"        {name!a}: {source!a}," for name, source in sources.items()),
    )


def source_text(path: Path) -> str:
    """An author's Python file, with Unix line ends."""
    parse(path)  # reports a missing or invalid file
    return importlib.util.decode_source(path.read_bytes())


def _engine_source(module: str) -> str:
    return (files("grader") / f"{module.replace('.', '/')}.py").read_text(encoding="utf-8")


def _engine_sources() -> dict[str, str]:
    own = ["answers", "commands", "guard", "loader", "student", "trial"]
    modules = [*(f"release.selfcheck.{it}" for it in own), "reports.comparison", "reports.text"]
    return {f"grader.{module}": _engine_source(module) for module in modules} | {
        "grader.result": _engine_source("release.selfcheck.records"),
        "pytest": _engine_source("release.selfcheck.small_pytest"),
    }


def _course_sources(assignment: Assignment) -> dict[str, str]:
    tests = [assignment.visible_tests / f"test_{name}.py" for name in assignment.exercises]
    helpers = sorted(assignment.visible_tests.glob("*.py"))
    toolkit = [assignment.root / path for path in assignment.toolkit]
    for path in tests:
        if any(isinstance(it, ast.ClassDef) and it.name[:4] == "Test" for it in parse(path).body):
            raise UserError(f"{path} has tests inside a class. {_RULES}")
    sources = {path.stem: source_text(path) for path in [*tests, *helpers, *toolkit]}
    if assignment.describe:
        name = assignment.describe.stem
        sources[name] = source_text(assignment.root / assignment.describe)
        sources["<describe>"] = f"from {name} import describe"
    return sources


def _plan(assignment: Assignment, experiments: dict[str, str]) -> dict[str, Any]:
    paths = [assignment.root / path for path in assignment.data]
    if sum(path.stat().st_size for path in paths) > MOST_DATA:
        raise UserError(
            f"{assignment.root / 'course.toml'}: the data files of {assignment.name} come to over "
            f"{MOST_DATA:,} bytes, too much for a notebook to carry. Use a smaller sample, or "
            "release with `--for github --modules`."
        )
    budget = assignment.limits.exercise_seconds
    exercises = {
        name: {
            "defines": it.defines,
            "uses": it.uses,
            # A fifth keeps the wait short. Timed code does real work, which tracing slows down.
            "seconds": budget * 5 if it.timed else budget / 5,
            "hints": {},
        }
        for name, it in assignment.exercises.items()
    }
    return {
        "exercises": exercises,
        "variables": [name for name, it in read_stubs(assignment).items() if it.kind == "variable"],
        "experiments": experiments,
        "data": {path.name: base64.b64encode(path.read_bytes()).decode("ascii") for path in paths},
    }


def _record_hints(assignment: Assignment, plan: dict[str, Any], sources: dict[str, str]) -> None:
    """Try the self-check on the reference, then note the outcomes that single out a mistake."""

    def trial(exercise: str, variant: Variant | None = None) -> Any:
        answers = load(assignment, variant)
        try:
            return set_up(answers, plan, sources).trial(exercise, RELEASE_SECONDS)
        except Exception as error:
            raise UserError(
                f"The handout cannot run its toolkit or {assignment.visible_tests}/"
                f"test_{exercise}.py: {type(error).__name__}: {error}\n{_RULES}"
            ) from error

    mistakes = variants(assignment, "mistakes") if assignment.feedback != "score" else []
    for exercise, about in plan["exercises"].items():
        right = trial(exercise)
        if not right.verdicts or not right.passed:
            why = next((f"{title}\n{it}" for title, it in right.verdicts if it), "No test found.")
            raise UserError(
                f"{assignment.visible_tests}/test_{exercise}.py: the reference does not pass the "
                f"handout's self-check.\n{why}\n{_RULES}"
            )
        # What is recorded of a variable's wrong values would tell which one is right.
        if not set(about["defines"]) & set(plan["variables"]):
            tried = [(it, trial(exercise, it)) for it in mistakes if it.exercise == exercise]
            seen = Counter(outcome.fingerprint() for _, outcome in tried)
            about["hints"] = {
                outcome.fingerprint(): mistake.hint
                for mistake, outcome in tried
                if not outcome.passed
                and seen[outcome.fingerprint()] == 1
                and any(call.returned for call in outcome.calls)  # any slip can crash every call
            }


_RULES = (
    "Visible tests are plain functions that may use `student` and pytest's mark.points, "
    "mark.parametrize, param, raises and approx."
)
