"""What stands behind the fixtures in a run of plain `pytest`."""

import contextlib
import sys
import time
from collections.abc import Generator
from pathlib import Path

import pytest

from grader.checking.proxy import Link, Missing
from grader.course.config import Assignment, load_course
from grader.course.stubs import Stub, read_stubs
from grader.errors import Unreadable, UserError
from grader.judge import fixtures, trusted
from grader.judge.fixtures import LINKS
from grader.sandbox.calls import Student
from grader.sandbox.launcher import Launcher
from grader.sandbox.process import Stopped
from grader.submissions.own import read_own_work
from grader.submissions.work import choose_work


class PlainPytest:
    """A pytest plugin."""

    def __init__(self, config: pytest.Config, root: Path) -> None:
        try:
            self.assignments = load_course(root)
        except UserError as error:
            raise pytest.UsageError(str(error)) from None
        self.has_solutions = (root / "solutions").is_dir()
        self._links: dict[str, Link] = {}
        self._students: dict[str, Student] = {}
        self._exits = contextlib.ExitStack()
        config.add_cleanup(self._exits.close)
        config.pluginmanager.register(fixtures)
        for it in self.assignments.values():
            sys.path += [str(it.visible_tests), str(it.hidden_tests)]  # for their helper modules
        if any(it.hidden_tests.is_dir() for it in self.assignments.values()):
            from grader.judge.properties import configure_hypothesis

            configure_hypothesis(quiet=False)

    def pytest_terminal_summary(self, terminalreporter: pytest.TerminalReporter) -> None:
        terminalreporter.write_line(
            "The course's tests run on the reference solutions. "
            "To test your own work: grader check ASSIGNMENT [PATH]"
            if self.has_solutions
            else "These are the visible tests, run on your work. Your grade depends on more."
        )

    @pytest.hookimpl(tryfirst=True)
    def pytest_runtest_setup(self, item: pytest.Item) -> None:
        if assignment := self._assignment_of(item):
            name = assignment.name
            link = self._links[name] = self._links.get(name) or self._link(assignment)
            item.config.stash[LINKS] = {"student": link, "reference": link}
            if student := self._students.get(name):
                student.allow(assignment.limits.exercise_seconds)

    @pytest.hookimpl(wrapper=True)
    def pytest_runtest_call(self, item: pytest.Item) -> Generator[None, None, None]:
        assignment = self._assignment_of(item)
        try:
            with trusted.in_data_folder(assignment) if assignment else contextlib.nullcontext():
                return (yield)
        except (Missing, Stopped) as error:
            problem = str(error) if isinstance(error, Missing) else f"No answer: {error}."
        pytest.fail(problem, pytrace=False)

    def _assignment_of(self, item: pytest.Item) -> Assignment | None:
        folders = set(item.path.resolve().parents)
        owners = (
            it for it in self.assignments.values() if {it.visible_tests, it.hidden_tests} & folders
        )
        return next(owners, None)

    def _link(self, assignment: Assignment) -> Link:
        stubs = read_stubs(assignment)
        if self.has_solutions:
            return Link(trusted.replies(assignment), stubs)
        student = self._students[assignment.name] = self._start(assignment, stubs)
        return Link(student.reply, stubs, student.seconds)

    def _start(self, assignment: Assignment, stubs: dict[str, Stub]) -> Student:
        from grader.sandbox.notebook_run import NotebookRun

        try:
            files, _ = read_own_work(assignment, assignment.root)
            work = choose_work(files, assignment, stubs)
            launcher = self._exits.enter_context(contextlib.closing(Launcher(assignment)))
            launcher.wait_until_warm()
        except (Unreadable, UserError) as error:
            pytest.exit(str(error), returncode=1)
        run = NotebookRun(assignment, stubs, work.cells)
        kernel = run.kernel(launcher, work.neighbours(files), time.monotonic() + 24 * 3600)
        return Student(self._exits.enter_context(kernel), bytes)
