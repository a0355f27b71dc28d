"""The calls that each exercise's tests make, and how the course's known mistakes answer them."""

import contextlib
import io
from collections.abc import Mapping

from grader.checking.replay import RecordedCall, Script, as_scripts, size_of
from grader.course.config import Assignment
from grader.course.solutions import variants
from grader.explaining.examination import symptoms_of
from grader.explaining.naming import Symptoms
from grader.judge import trusted
from grader.protocol.wire import WIRE
from grader.system.timer import TimeUp, cpu_limit

SMALL = 400  # bytes of requests and replies. Longer calls are slow, and rarely needed to explain.

Tables = dict[tuple[str, bool], Mapping[str, Symptoms]]  # by the arguments of `symptoms`


class Catalogue:
    """Works things out on first use. A fork hands its `tables` back, for later forks to inherit."""

    def __init__(self, assignment: Assignment, calls: dict[str, list[RecordedCall]]) -> None:
        self.assignment, self._calls = assignment, calls
        self.mistakes = {mistake.name: mistake for mistake in variants(assignment, "mistakes")}
        for mistake in self.mistakes.values():
            trusted.load(assignment, mistake)  # compiles it for all forks, and reports its errors
        self._scripts: dict[str, list[Script]] = {}
        self.tables: Tables = {}

    def scripts(self, exercise: str, small: bool) -> list[Script]:
        if exercise not in self._scripts:
            self._scripts[exercise] = as_scripts(WIRE, self._calls.get(exercise, []))
        return [
            script for script in self._scripts[exercise] if not small or size_of(script) <= SMALL
        ]

    def symptoms(self, exercise: str, small: bool) -> Mapping[str, Symptoms]:
        if (exercise, small) not in self.tables:
            found, scripts = {}, self.scripts(exercise, small)
            for name, mistake in self.mistakes.items():
                if mistake.exercise == exercise:
                    with (
                        contextlib.suppress(TimeUp),  # `grader verify` reports one that is too slow
                        cpu_limit(self.assignment.limits.exercise_seconds),
                        contextlib.redirect_stdout(io.StringIO()),
                    ):
                        found[name] = symptoms_of(
                            WIRE, trusted.replies(self.assignment, mistake), scripts
                        )
            self.tables[exercise, small] = found
        return self.tables[exercise, small]
