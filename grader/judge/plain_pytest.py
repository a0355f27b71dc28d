"""What stands behind the fixtures in a run of plain `pytest`."""

import contextlib
import sys
from collections.abc import Generator
from pathlib import Path
from typing import Any

import pytest

from grader.answers.search import Stub
from grader.checking.lending import FOLDERS, patchable
from grader.checking.proxy import Link, Missing
from grader.course.config import Assignment, load_course
from grader.course.stubs import read_stubs
from grader.errors import Unreadable, UserError
from grader.judge import fixtures, trusted
from grader.judge.fixtures import LINKS
from grader.protocol.stops import Stopped
from grader.protocol.wire import WIRE
from grader.sandbox.calls import CallServer
from grader.sandbox.launcher import Launcher
from grader.submissions.own import read_own_work
from grader.submissions.work import choose_work


class PlainPytest:
    """A pytest plugin."""

    def __init__(self, config: pytest.Config, root: Path) -> None:
        try:
            assignments = load_course(root).values()
        except UserError as error:
            raise pytest.UsageError(str(error)) from None
        self._owners = {
            folder: assignment
            for assignment in assignments
            for folder in (assignment.visible_tests, assignment.hidden_tests)
        }
        self.has_solutions = (root / "solutions").is_dir()
        self._links: dict[str, Link] = {}
        self._servers: dict[str, CallServer] = {}
        self._exits = contextlib.ExitStack()
        config.add_cleanup(self._exits.close)
        config.pluginmanager.register(fixtures)
        sys.path += map(str, self._owners)  # for the tests' own helper modules
        if any(assignment.hidden_tests.is_dir() for assignment in assignments):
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
            link.lender.unpatched = patchable()
            item.config.stash[LINKS] = {"student": link, "reference": link}
            if server := self._servers.get(name):
                server.allow(assignment.limits.exercise_seconds)

    @pytest.hookimpl(wrapper=True)
    def pytest_fixture_setup(self, request: pytest.FixtureRequest) -> Generator[None, Any, Any]:
        value = yield
        if request.fixturename == "tmp_path" and self._assignment_of(request.node):
            FOLDERS.append(value)
            request.addfinalizer(FOLDERS.pop)
        return value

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
        return next(filter(None, map(self._owners.get, item.path.resolve().parents)), None)

    def _link(self, assignment: Assignment) -> Link:
        stubs = read_stubs(assignment)
        if self.has_solutions:
            return Link(WIRE, trusted.replies(assignment), stubs)
        server = self._servers[assignment.name] = self._start(assignment, stubs)
        return Link(WIRE, server.send, stubs, server.seconds)

    def _start(self, assignment: Assignment, stubs: dict[str, Stub]) -> CallServer:
        from grader.sandbox.notebook_run import NotebookRun

        try:
            files, _ = read_own_work(assignment, assignment.root)
            work = choose_work(files, assignment, stubs)
            launcher = self._exits.enter_context(contextlib.closing(Launcher(assignment)))
            launcher.wait_until_warm()
        except (Unreadable, UserError) as error:
            pytest.exit(str(error), returncode=1)
        run = NotebookRun(assignment, stubs, work.cells)
        kernel = run.kernel(launcher, work.neighbours(files), float("inf"))
        return CallServer(self._exits.enter_context(kernel))
