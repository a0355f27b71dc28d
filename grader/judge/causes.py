"""Whose fault is a lost point: the answer's, a rule's of the assignment, or the grader's?"""

import platform
import warnings
from contextlib import suppress
from functools import cached_property

from grader.answers.needs import Needs
from grader.answers.search import Answers
from grader.answers.statements import Statement, statements_of
from grader.checking.records import Failure
from grader.checking.skips import add_skipped_cause
from grader.errors import CannotGrade
from grader.judge.newer_python import NEWEST, newer_feature
from grader.protocol.messages import Skipped
from grader.protocol.stops import Stop
from grader.sandbox.notebook_run import NotebookRun
from grader.system.timer import TimeUp, cpu_limit

PARSE_SECONDS = 10  # these are the student's bytes, and may be made to be slow to parse
# What the sandbox raises for a package, a file, a process or a limit that it does not allow.
_RULES = {"ModuleNotFoundError", "PermissionError", "FileNotFoundError", "OSError", "MemoryError"}
_RULES |= {"BlockingIOError", Stop.TOO_LARGE.name, ""}  # a statement that was stopped has ""
_LACKS_A_NAME = {"NameError", "AttributeError", "ImportError"}


class Causes:
    """Reads the notebook's statements in the judge, but only once a failure calls for it."""

    def __init__(self, run: NotebookRun, names: dict[str, list[str]]) -> None:
        self._run, self._names = run, names  # those that each exercise, or each test, asks for

    @cached_property
    def _statements(self) -> list[Statement]:
        found: list[Statement] = []
        give_up = suppress(TimeUp, RecursionError, MemoryError)
        with give_up, cpu_limit(PARSE_SECONDS), warnings.catch_warnings(action="ignore"):
            for index, cell in enumerate(self._run.cells):
                found += statements_of(index, cell.module, cell.source)
        return found

    @cached_property
    def _needs(self) -> Needs:
        with warnings.catch_warnings(action="ignore"):
            return Needs(self._statements, Answers(self._run.stubs, {}).is_stub)

    @cached_property
    def _skipped(self) -> dict[Statement, Skipped]:
        skipped = self._run.skipped
        return {key: skipped[key.place] for key in self._statements if key.place in skipped}

    def names_read_by(self, exercise: str) -> set[str]:
        """The global names that the student's answer to an exercise may use."""
        needed = self._needs.of(self._names[exercise])
        return {name for usage in needed.values() for name in usage.reads}

    def complete(self, exercise: str, failure: Failure) -> None:
        """Add the skipped statement or the limit that a failure comes from, and its `cause`."""
        limits, reason = self._run.assignment.limits, failure.reason
        if reason == Stop.TOO_SLOW.name:
            failure.message += (
                f" The limits are {limits.exercise_seconds:g} s for all tests of this exercise, "
                f"and {limits.memory_mb} MB."
            )
        if self._run.skipped:
            cells = [(cell.label, cell.source) for cell in self._run.cells]
            names = self._names[exercise]
            if skip := add_skipped_cause(failure, names, self._needs, self._skipped, cells):
                reason = skip.exception
        if reason in _RULES and (reason or failure.skipped):
            failure.cause = "rule"

    def require_known_python(self, failures: dict[str, list[Failure]]) -> None:
        """Raise `CannotGrade` if a score would depend on the grader's Python being too old."""
        syntax_errors = any(skip.exception == "SyntaxError" for skip in self._run.skipped.values())
        for exercise, failed in failures.items():
            lacks_a_name = any(failure.reason in _LACKS_A_NAME for failure in failed)
            if not (syntax_errors or lacks_a_name):
                continue
            for statement in self._needs.of(self._names[exercise]):
                matters = lacks_a_name or statement in self._skipped
                if matters and (feature := newer_feature(statement.node)):
                    place = f"{self._run.cells[statement.cell].label}, line {statement.node.lineno}"
                    raise CannotGrade(
                        f"In {place}, this work uses {feature} from a newer Python than the "
                        f"grader's {platform.python_version()}. Install the grader with Python "
                        f"{'.'.join(map(str, NEWEST))}, and grade again."
                    )
