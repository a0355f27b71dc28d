"""The handout's first code cell, which carries the self-check, the experiments and the data."""

import ast
import base64
import contextlib
import functools
import importlib.util
import re
import tempfile
from collections import defaultdict
from importlib.resources import files
from pathlib import Path
from typing import Any

from grader.checking.diagnosis import outcome_of
from grader.course.config import Assignment
from grader.course.solutions import Variant, variants
from grader.course.source import parse
from grader.course.stubs import read_stubs
from grader.errors import UserError
from grader.judge.trusted import load
from grader.release.selfcheck.direct import DIRECT
from grader.release.selfcheck.loader import set_up
from grader.release.selfcheck.visible import fingerprint

MOST_DATA = 2**20  # bytes; more would make the notebook too large to be graded
RELEASE_SECONDS = 60  # for a call of the author's own code
# What one call may take in a check, as a share of `exercise_seconds`. A small share keeps the wait
# for an endless loop short. Timed code does real work, which the check's tracing slows down.
CALL_SHARE, TIMED_CALL_SHARE = 1 / 5, 5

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
        loader=ascii(_engine_source("grader.release.selfcheck.loader")),
        plan=ascii(plan),
        sources="\n".join(f"        {name!a}: {source!a}," for name, source in sources.items()),
    )


def source_text(path: Path) -> str:
    """An author's Python file, with Unix line ends."""
    parse(path)  # reports a missing or invalid file
    return importlib.util.decode_source(path.read_bytes())


def _engine_source(module: str) -> str:
    path = module.removeprefix("grader.").replace(".", "/")
    return (files("grader") / f"{path}.py").read_text(encoding="utf-8")


def _engine_sources() -> dict[str, str]:
    """The module with the handout's commands, and every module of ours that it leads to."""
    sources = {"pytest": _engine_source("grader.release.selfcheck.small_pytest")}
    needed = ["grader.release.selfcheck.commands"]
    for module in needed:  # grows as it goes
        if module not in sources:
            sources[module] = _engine_source(module)
            needed += re.findall(r"(?m)^from (grader[\w.]*) import", sources[module])
    return sources


def _course_sources(assignment: Assignment) -> dict[str, str]:
    tests = [assignment.visible_tests / f"test_{name}.py" for name in assignment.exercises]
    helpers = sorted(assignment.visible_tests.glob("*.py"))
    toolkit = [assignment.root / path for path in assignment.toolkit]
    for path in tests:
        classes = (node for node in parse(path).body if isinstance(node, ast.ClassDef))
        if any(node.name.startswith("Test") for node in classes):
            raise UserError(f"{path} has tests inside a class. {_RULES}")
    sources = {path.stem: source_text(path) for path in [*tests, *helpers, *toolkit]}
    sources["<describe>"] = "describe = None"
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
            "uses": exercise.uses,
            "seconds": budget * (TIMED_CALL_SHARE if exercise.timed else CALL_SHARE),
        }
        for name, exercise in assignment.exercises.items()
    }
    return {
        "exercises": exercises,
        "stubs": {name: tuple(stub) for name, stub in read_stubs(assignment).items()},
        "experiments": experiments,
        "data": {path.name: base64.b64encode(path.read_bytes()).decode("ascii") for path in paths},
    }


def _record_hints(assignment: Assignment, plan: dict[str, Any], sources: dict[str, str]) -> None:
    """Try the self-check on the reference, then note the outcomes that single out a mistake."""
    mistakes = variants(assignment, "mistakes") if assignment.feedback != "score" else []
    # What is recorded of a variable's wrong values would tell which value is right.
    quizzes = {stub.exercise for stub in read_stubs(assignment).values() if stub.kind == "variable"}
    commands = functools.cache(lambda: set_up({}, plan, sources))

    def run(exercise: str, variant: Variant | None = None) -> Any:
        answers = load(assignment, variant)
        try:
            commands().answers.found = answers
            return commands().run(exercise, RELEASE_SECONDS)
        except Exception as error:
            raise UserError(
                f"The handout cannot run its toolkit or {assignment.visible_tests}/"
                f"test_{exercise}.py: {type(error).__name__}: {error}\n{_RULES}"
            ) from error

    for exercise, about in plan["exercises"].items():
        right = run(exercise)
        if not right.verdicts or not right.passed:
            reports = (f"{title}\n{report}" for title, report in right.verdicts if report)
            raise UserError(
                f"{assignment.visible_tests}/test_{exercise}.py: the reference does not pass the "
                f"handout's self-check.\n{next(reports, 'No test found.')}\n{_RULES}"
            )
        calls = enumerate(right.all_calls())
        about["for_effect"] = [index for index, call in calls if call.is_for_effect(DIRECT)]
        hints = defaultdict(list)
        for mistake in mistakes:
            if mistake.exercise == exercise and exercise not in quizzes:
                wrong = run(exercise, mistake)
                made = wrong.all_calls()
                # Any typing error can make every call raise, so that says nothing.
                is_telling = any(not outcome_of(DIRECT, call.reply).exception for call in made)
                hint = mistake.hint if is_telling and not wrong.passed else ""
                hints[fingerprint(made, about["for_effect"])].append(hint)
        about["hints"] = {key: hint for key, (hint, *twins) in hints.items() if hint and not twins}


_RULES = (
    "Visible tests are plain functions that may use `student` and pytest's mark.points, "
    "mark.parametrize, param, raises and approx."
)
