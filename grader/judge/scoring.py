"""One student's exercises: tested, retried with stand-ins, and only then explained."""

import hashlib
from dataclasses import dataclass, field

from grader.checking.proxy import Link
from grader.checking.records import Failure
from grader.judge.catalogue import Catalogue
from grader.judge.collection import Test
from grader.judge.shrinking import shrink
from grader.judge.suite import Suite
from grader.protocol.wire import WIRE
from grader.result import ExerciseResult, Verdict
from grader.sandbox.calls import CallServer

# If one test meets an endless loop and uses up `exercise_seconds`, the others must still run.
SHARE_AFTER_TIMEOUT = 1 / 16  # of that limit, for each of them


@dataclass
class Attempt:
    """One run of an exercise's tests."""

    stand_ins: dict[str, str] = field(default_factory=dict)  # the result type of each
    outcomes: list[tuple[Test, Failure | None]] = field(default_factory=list)
    seconds: float = 0

    @property
    def score(self) -> int:
        return sum(test.points for test, failure in self.outcomes if not failure)

    @property
    def failures(self) -> list[Failure]:
        return [failure for _, failure in self.outcomes if failure]


class Scoring:
    """The student's code can remember what it is given, so the order of the steps matters.

    It sees hidden inputs only after the visible tests, whose failures are always shown. It sees the
    reference's answers only after every exercise has a score of its own.
    """

    def __init__(self, suite: Suite, server: CallServer, catalogue: Catalogue) -> None:
        self.suite = suite
        self.assignment = suite.assignment
        self.server = server
        self.catalogue = catalogue
        self.link = Link(WIRE, server.send, suite.stubs, server.seconds)
        self.first = {name: Attempt() for name in self.assignment.exercises}

    def exercises(self, may_shrink: bool) -> list[ExerciseResult]:
        for test in self.suite.tests:
            self._run(test, self.first[test.exercise])
        best = {name: self._charged_once(name) for name in self.first}
        return [self._explained(name, attempt, may_shrink) for name, attempt in best.items()]

    def _run(self, test: Test, attempt: Attempt) -> None:
        budget, started = self.assignment.limits.exercise_seconds, self.server.seconds()
        self.server.allow(max(budget - attempt.seconds, budget * SHARE_AFTER_TIMEOUT))
        attempt.outcomes.append((test, self.suite.run(test, self.link)))
        attempt.seconds += self.server.seconds() - started

    def _charged_once(self, name: str) -> Attempt:
        """The better of the first attempt, and one with the reference for what failed before."""
        exercise, first = self.assignment.exercises[name], self.first[name]
        stand_ins = {
            function: self.link.result_types.get(function, "")
            for function, home in self.assignment.exercise_of.items()
            if home in exercise.uses and self.first[home].failures
            if self.suite.stubs[function].kind == "function"
        }
        if exercise.timed or not (first.failures and stand_ins and self.suite.has_reference):
            return first
        second = Attempt(stand_ins)
        self.server.start_afresh(stand_ins)
        self.server.stood_in.clear()
        for test, _ in first.outcomes:
            self._run(test, second)
        second.stand_ins = {key: stand_ins[key] for key in stand_ins if key in self.server.stood_in}
        helped = second.score > first.score or (second.score == first.score and second.stand_ins)
        return second if helped else first

    def _explained(self, name: str, attempt: Attempt, may_shrink: bool) -> ExerciseResult:
        result = ExerciseResult(
            name=name,
            title=self.assignment.exercises[name].title,
            score=attempt.score,
            max_score=sum(test.points for test, _ in attempt.outcomes),
            tests=[],
            stand_ins=list(attempt.stand_ins),
        )
        # It is no use to call code again that hung or is missing.
        can_ask = all(failure.kind in ("wrong", "raised") for failure in attempt.failures)
        if attempt.failures and can_ask:
            self.server.start_afresh(attempt.stand_ins)
            result.diagnosis = self.catalogue.diagnose(name, self.server)
        if attempt.failures and not result.diagnosis:
            result.behaviour = _behaviour(attempt)
        self.server.allow(self.assignment.limits.exercise_seconds)
        for (test, failure), (_, at_first) in zip(attempt.outcomes, self.first[name].outcomes):
            shown = failure
            if failure and self.assignment.feedback != "full":
                # Once it has seen hidden inputs, all that the student's code says may carry them.
                shown = None if test.hidden else at_first
            elif failure and can_ask and may_shrink:
                shown = shrink(self.suite, test, self.link, failure)
            verdict = Verdict(
                name=test.name,
                title=test.title,
                hidden=test.hidden,
                passed=not failure,
                score=0 if failure else test.points,
                max_score=test.points,
                failure=shown,
            )
            result.tests.append(verdict)
        return result


def _behaviour(attempt: Attempt) -> str:
    """A short name for where each test first failed, and with what result."""
    symptoms = [
        failure
        and (failure.kind, failure.call, failure.compared or failure.returned or failure.reason)
        for _, failure in attempt.outcomes
    ]
    return hashlib.sha256(repr(symptoms).encode()).hexdigest()[:8]
