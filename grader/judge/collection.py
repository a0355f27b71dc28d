"""Collecting an assignment's tests with pytest, and refusing any that cannot be used."""

import ast
import importlib.machinery
import inspect
import os
import re
import sys
from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass, field
from pathlib import Path
from types import ModuleType
from typing import Any

import pytest

from grader.checking.asserts import run_test_file
from grader.checking.fixtures import FIXTURES
from grader.course.config import Assignment, find_course
from grader.course.source import parse
from grader.errors import UserError
from grader.judge import fixtures
from grader.judge.trusted import in_data_folder, place_of
from grader.system.packages import modules_under

# Each costs time for every test of every student, or holds state that ends with the session.
_UNUSED_PLUGINS = """cacheprovider capture debugging doctest faulthandler junitxml logging pastebin
    setuponly setupplan stepwise subtests terminal threadexception tmpdir unittest
    unraisableexception warnings"""
_OWN_FIXTURES = ModuleType("fixtures in the place of those plugins'")
vars(_OWN_FIXTURES).update({name: pytest.fixture(FIXTURES[name], name=name) for name in FIXTURES})


@dataclass(eq=False)
class Test:
    """A test function. If it is parametrized, all its cases must pass."""

    __test__ = False

    name: str
    title: str
    exercise: str
    hidden: bool
    points: float
    path: Path
    line: int
    cases: list[pytest.Function] = field(default_factory=list)
    # What runs when it is this test's turn: its cases, unless pytest interleaves them with those of
    # other tests, which share a parametrized fixture. Then all up to its last that have not run.
    turn: list[tuple["Test", pytest.Function]] = field(default_factory=list)
    reference_seconds: float = 12  # on the reference; until it is measured, a generous guess


class _TestLoader(importlib.machinery.SourceFileLoader):
    """Imports test files with our rewriting of `assert`, which the handout shares, not pytest's."""

    @classmethod
    def find_spec(cls, name: str, path: Any = None, target: object = None) -> Any:
        is_test = name.rpartition(".")[2].startswith(("test_", "conftest"))
        if is_test and (spec := importlib.machinery.PathFinder.find_spec(name, path)):
            if type(spec.loader) is importlib.machinery.SourceFileLoader:
                spec.loader = cls(name, spec.loader.path)
            return spec
        return None

    def exec_module(self, module: ModuleType) -> None:
        run_test_file(ast.parse(Path(self.path).read_bytes(), self.path), self.path, vars(module))


class _Collector:
    def __init__(self) -> None:
        self.items: list[pytest.Item] = []
        self.errors: list[str] = []

    def pytest_exception_interact(self, node: pytest.Collector, call: pytest.CallInfo[Any]) -> None:
        assert call.excinfo is not None
        error = call.excinfo.value.__cause__ or call.excinfo.value
        place = place_of(error, node.path)
        if isinstance(error, SyntaxError):
            place = f"{error.filename}, line {error.lineno}"
        self.errors.append(f"{place}: {type(error).__name__}: {getattr(error, 'msg', error)}")

    def pytest_collectreport(self, report: pytest.CollectReport) -> None:
        if report.skipped and isinstance(report.longrepr, tuple):
            path, line, reason = report.longrepr
            self.errors.append(f"{path}, line {line}: its points would be lost. {reason}")

    def pytest_collection_finish(self, session: pytest.Session) -> None:
        self.items = session.items


def collect(assignment: Assignment, hidden: bool, plugin: object) -> list[Test]:
    """The tests, visible ones first. `plugin` stays registered for when they are run."""
    folders = [assignment.visible_tests, *([assignment.hidden_tests] if hidden else [])]
    folders = [folder for folder in folders if folder.is_dir()]
    sys.path.extend(path for path in map(str, folders) if path not in sys.path)  # for helpers
    os.environ.pop("PYTEST_ADDOPTS", None)
    # pytest would reuse the modules of an earlier course, or those of these tests with their state.
    own = modules_under(assignment.root / "tests")
    for name in list(sys.modules):
        if name in own or name.startswith(("tests.visible.", "tests.hidden.", "tests.conftest")):
            del sys.modules[name]
    collector = _Collector()
    options = [f"--config-file={os.devnull}", "--import-mode=importlib", "--collect-only"]
    options += [f"--{option}={assignment.root}" for option in ("rootdir", "confcutdir")]
    options += ["--assert=plain", "--disable-plugin-autoload"]
    options += [f"-pno:{name}" for name in _UNUSED_PLUGINS.split()]
    if folders:
        sys.meta_path.insert(0, _TestLoader)
        with in_data_folder(assignment):
            status = pytest.main(
                [*options, *map(str, folders)], [collector, fixtures, _OWN_FIXTURES, plugin]
            )
        sys.meta_path.remove(_TestLoader)
        if collector.errors or status not in (0, pytest.ExitCode.NO_TESTS_COLLECTED):
            raise UserError("\n".join(collector.errors) or f"pytest could not load {folders[0]}.")
    tests: dict[str, Test] = {}  # in the order of their last cases
    waiting: dict[Path, list[tuple[Test, pytest.Function]]] = defaultdict(list)
    for item in collector.items:
        assert isinstance(item, pytest.Function)
        key = item.nodeid.partition("[")[0]
        test = tests[key] = tests.pop(key) if key in tests else _test(item, assignment)
        test.cases.append(item)
        waiting[test.path].append((test, item))
    for test in tests.values():
        cases = waiting[test.path]
        end = cases.index((test, test.cases[-1])) + 1
        test.turn, waiting[test.path] = cases[:end], cases[end:]
    _require_all_collected(assignment, hidden, collector.items)
    for exercise in assignment.exercises:
        if not any(test.exercise == exercise for test in tests.values()):
            path = assignment.visible_tests / f"test_{exercise}.py"
            raise UserError(f"The exercise {exercise} has no tests. Write them in {path}.")
    order = list(assignment.exercises)
    return sorted(tests.values(), key=lambda test: (test.hidden, order.index(test.exercise)))


def _require_all_collected(assignment: Assignment, hidden: bool, items: list[pytest.Item]) -> None:
    """Refuse a test that pytest passed over for its name or place: its points would be lost."""
    root = assignment.root
    collected = {
        ((root / item.location[0]).resolve(), item.name.partition("[")[0]) for item in items
    }
    others = {folder.name for folder in root.glob("exercises/*/")} - {assignment.name}
    for path in sorted((root / "tests" if hidden else assignment.visible_tests).rglob("*.py")):
        parts = path.relative_to(root).parts
        is_elsewhere = assignment.name not in parts and others.intersection(parts)
        if is_elsewhere or any(part.startswith(".") for part in parts):
            continue
        seen = set()
        for owner, function in _tests_written_in(path):
            if (path.resolve(), function.name) not in collected or (owner, function.name) in seen:
                if find_course(path.parent) != root:  # a course of its own, kept as test data
                    break
                raise UserError(
                    f"{path}, line {function.lineno}: {function.name} would never run. A test "
                    "is a function, not a method of a TestCase. It "
                    "needs a name of its own that starts with test_, in a file "
                    f"tests/visible/{assignment.name}/test_EXERCISE.py or the same under "
                    "tests/hidden/. Keep drafts outside tests/."
                )
            seen.add((owner, function.name))


def _tests_written_in(path: Path) -> Iterator[tuple[ast.AST, ast.FunctionDef]]:
    """The functions that are marked with points, each with the module or class that holds it."""
    source = path.read_bytes()
    if b"points(" in source and re.search(rb"(?m)^\s*@.*\bpoints\(", source):
        tree = parse(path)
        for owner in [tree, *(node for node in tree.body if isinstance(node, ast.ClassDef))]:
            for node in ast.iter_child_nodes(owner):
                marks = map(ast.unparse, getattr(node, "decorator_list", []))
                if isinstance(node, ast.FunctionDef) and any("points(" in mark for mark in marks):
                    yield owner, node


def _test(item: pytest.Function, assignment: Assignment) -> Test:
    line = (item.location[1] or 0) + 1
    exercise = item.path.stem.removeprefix("test_")
    hidden = not item.path.is_relative_to(assignment.visible_tests)
    title = " ".join((inspect.getdoc(item.function) or "").split("\n\n")[0].split())
    marker = item.get_closest_marker("points")
    points = marker.args[0] if marker and len(marker.args) == 1 else None
    is_property = hasattr(item.function, "hypothesis")
    if exercise not in assignment.exercises:
        names = ", ".join(f"test_{name}.py" for name in assignment.exercises)
        problem = f"is in a file that names no exercise. Move it to one of {names}"
    elif not isinstance(points, int | float) or not 0 <= points < float("inf"):
        problem = "needs @pytest.mark.points(n), where n is a number of 0 or more"
    elif not title:
        problem = "needs a docstring, which students see as its title"
    elif "student" not in item.fixturenames:
        problem = "tests nothing of the student's. Give it the parameter `student`"
    elif not hidden and (is_property or "reference" in item.fixturenames):
        problem = "is handed out, so it cannot use `reference` or Hypothesis. Make it hidden"
    elif item.cls and (is_property or not hidden):
        problem = "is inside a class, which only a plain hidden test may be. Make it a function"
    else:
        return Test(item.originalname, title, exercise, hidden, points, item.path, line)
    raise UserError(f"{item.path}, line {line}: {item.originalname} {problem}.")
