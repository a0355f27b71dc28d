"""The handout's first code cell, which carries the self-check, the experiments and the data."""

import ast
import base64
import contextlib
import re
import tempfile
import textwrap
from importlib.resources import files
from typing import Any

from grader.course.config import Assignment
from grader.course.source import parse, source_text
from grader.course.stubs import read_stubs
from grader.errors import UserError
from grader.judge.stand_ins import may_stand_in
from grader.release.hints import RULES, record_hints
from grader.release.packing import pack, without_prose
from grader.system.packages import module_names, package_paths

MOST_DATA = 2**20  # bytes; more would make the notebook too large to be graded
TIMED_ALLOWANCE = 5  # a visible test that times a call gives it real work, so it gets more steps

# A notebook's cell is the only place that every editor lets Python read. No editor wraps code by
# default, so the spaces keep the packed string out of sight.
_CELL = """\
# @title Set-up: run this cell first. There is no need to read it.
if "__grader__" in globals():  # while grading, the commands do nothing
{names} "".format
else:  # unpack them from a long string, which lies far to the right
    exec(__import__("zlib").decompress(__import__("base64").b64decode(
{spaces}"{packed}"
    )), {{"notebook": globals()}})"""


def setup_cell(assignment: Assignment, experiments: dict[str, str]) -> str:
    """The cell's source. Its code is one string, so that the grader spends no time on it."""
    names = ["check", *experiments]
    if taken := assignment.exercise_of.keys() & names:
        raise UserError(
            f"{assignment.root / 'course.toml'}: the handout needs the name {min(taken)} for "
            "itself or for an experiment, so no exercise can define it. Rename one of them."
        )
    sources = _engine_sources() | _course_sources(assignment)
    plan = _plan(assignment, experiments, sources)
    with tempfile.TemporaryDirectory() as folder, contextlib.chdir(folder):
        record_hints(assignment, plan, sources)
    loader = _engine_source("grader.release.selfcheck.loader")
    program = f"{loader}\nset_up(notebook, {plan!a}, {sources!a})\nprint('Ready.')"
    rows = textwrap.wrap(" ".join(f"{name}=" for name in names), 60)
    assigned = textwrap.indent(" \\\n".join(rows).replace("=", " ="), " " * 4)
    return _CELL.format(names=assigned, spaces=" " * 400, packed=pack(program))


def _engine_source(module: str) -> str:
    path = module.removeprefix("grader.").replace(".", "/")
    return without_prose((files("grader") / f"{path}.py").read_text(encoding="utf-8"))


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
            raise UserError(f"{path} has tests inside a class. {RULES}")
    sources = {path.stem: source_text(path) for path in [*tests, *helpers, *toolkit]}
    sources["<describe>"] = "describe = None"
    if assignment.describe:
        name = assignment.describe.stem
        sources[name] = source_text(assignment.root / assignment.describe)
        sources["<describe>"] = f"from {name} import describe"
    return sources


def _plan(
    assignment: Assignment, experiments: dict[str, str], sources: dict[str, str]
) -> dict[str, Any]:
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
            "helpers": [
                other
                for other in assignment.exercises
                if other in exercise.uses or may_stand_in(assignment, other, name)
            ],
            "seconds": budget * (TIMED_ALLOWANCE if ".timed(" in sources[f"test_{name}"] else 1),
        }
        for name, exercise in assignment.exercises.items()
    }
    return {
        "exercises": exercises,
        "stubs": {name: tuple(stub) for name, stub in read_stubs(assignment).items()},
        "rules": {
            "packages": module_names(package_paths(assignment.packages)),
            "top_level_seconds": assignment.limits.top_level_seconds,
        },
        "experiments": experiments,
        "data": {path.name: base64.b64encode(path.read_bytes()).decode("ascii") for path in paths},
    }
