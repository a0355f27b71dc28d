"""The calls that each exercise's tests make, and how the course's known mistakes answer them."""

import contextlib
import functools
import io
from collections.abc import Mapping

from grader.checking.replay import RecordedCall, Script, as_scripts, size_of
from grader.course.config import Assignment
from grader.course.solutions import Variant, variants
from grader.explaining.examination import symptoms_of
from grader.explaining.naming import Symptoms
from grader.judge import trusted
from grader.judge.cache import Cache
from grader.protocol.wire import WIRE
from grader.system.timer import TimeUp, cpu_limit

SMALL = 400  # bytes of requests and replies. Longer calls are slow, and rarely needed to explain.


class Catalogue:
    """Works things out on first use, and keeps them for the other forks and for later runs."""

    def __init__(
        self, assignment: Assignment, calls: dict[str, list[RecordedCall]], cache: Cache
    ) -> None:
        self.assignment, self._calls, self._cache = assignment, calls, cache
        self.mistakes = cache.remember(("mistakes", assignment.root), self._read_mistakes)
        self.scripts = functools.cache(self._scripts)
        self.symptoms = functools.cache(self._symptoms)

    def _read_mistakes(self) -> dict[str, Variant]:
        mistakes = {mistake.name: mistake for mistake in variants(self.assignment, "mistakes")}
        for mistake in mistakes.values():
            trusted.load(self.assignment, mistake)  # compiles it for all forks, and reports errors
        return mistakes

    def _scripts(self, exercise: str, small: bool) -> list[Script]:
        scripts = as_scripts(WIRE, self._calls.get(exercise, []))
        return [script for script in scripts if not small or size_of(script) <= SMALL]

    def _symptoms(self, exercise: str, small: bool) -> Mapping[str, Symptoms]:
        scripts = self.scripts(exercise, small)
        # A test with random inputs makes other calls in each run.
        calls = hash(tuple((call.request, call.reply) for script in scripts for call in script))
        return self._cache.remember((exercise, calls), lambda: self._try_all(exercise, scripts))

    def _try_all(self, exercise: str, scripts: list[Script]) -> dict[str, Symptoms]:
        found = {}
        for name, mistake in self.mistakes.items():
            if mistake.exercise == exercise:
                with (
                    contextlib.suppress(TimeUp),  # `grader verify` reports one that is too slow
                    cpu_limit(self.assignment.limits.exercise_seconds),
                    contextlib.redirect_stdout(io.StringIO()),
                ):
                    replies = trusted.replies(self.assignment, mistake)
                    found[name] = symptoms_of(WIRE, replies, scripts)
        return found
