"""One student's exercises: tested, retried with stand-ins, and only then explained."""

import hashlib
from dataclasses import dataclass, field

from grader.checking.diagnosis import diagnose
from grader.checking.proxy import Link
from grader.course.solutions import Variant
from grader.judge.collection import Test
from grader.judge.suite import Suite
from grader.result import ExerciseResult, Failure, Verdict
from grader.sandbox.calls import Student


@dataclass
class Attempt:
    """One run of an exercise's tests."""

    stand_ins: dict[str, str] = field(default_factory=dict)  # name -> container type
    outcomes: list[tuple[Test, Failure | None]] = field(default_factory=list)
    seconds: float = 0

    @property
    def score(self) -> int:
        return sum(test.points for test, failure in self.outcomes if not failure)

    @property
    def failures(self) -> list[Failure]:
        return [failure for _, failure in self.outcomes if failure]


class Scoring:
    """The order matters. Hidden inputs reach the student's code only after the visible tests have
    been reported on, and the reference's answers only after every exercise has its own score."""

    def __init__(self, suite: Suite, student: Student, mistakes: list[Variant]) -> None:
        self.suite = suite
        self.assignment = suite.assignment
        self.student = student
        self.mistakes = mistakes
        self.link = Link(student.reply, suite.stubs, student.seconds)
        self.first = {name: Attempt() for name in self.assignment.exercises}

    def exercises(self, shrink: bool) -> list[ExerciseResult]:
        for test in self.suite.tests:
            self._run(test, self.first[test.exercise])
        best = {name: self._charged_once(name) for name in self.first}
        return [self._explained(name, attempt, shrink) for name, attempt in best.items()]

    def _run(self, test: Test, attempt: Attempt) -> None:
        budget, started = self.assignment.limits.exercise_seconds, self.student.seconds()
        # A loop that one test hits must not cost the tests that do not hit it.
        self.student.allow(max(budget - attempt.seconds, budget / 16))
        attempt.outcomes.append((test, self.suite.run(test, self.link)))
        attempt.seconds += self.student.seconds() - started

    def _charged_once(self, name: str) -> Attempt:
        """The better of the first attempt, and one with the reference for what failed before."""
        exercise, first = self.assignment.exercises[name], self.first[name]
        stand_ins = {
            function: self.link.containers.get(function, "")
            for function, home in self.assignment.exercise_of.items()
            if home in exercise.uses and self.first[home].failures
            if self.suite.stubs[function].kind == "function"
        }
        if exercise.timed or not (first.failures and stand_ins and self.suite.has_reference):
            return first
        second = Attempt(stand_ins)
        self.student.start_afresh(stand_ins)
        self.student.stood_in.clear()
        for test, _ in first.outcomes:
            self._run(test, second)
        second.stand_ins = {it: stand_ins[it] for it in stand_ins if it in self.student.stood_in}
        helped = second.score > first.score or (second.score == first.score and second.stand_ins)
        return second if helped else first

    def _explained(self, name: str, attempt: Attempt, shrink: bool) -> ExerciseResult:
        result = ExerciseResult(
            name=name,
            title=self.assignment.exercises[name].title,
            score=attempt.score,
            max_score=sum(test.points for test, _ in attempt.outcomes),
            tests=[],
            stand_ins=list(attempt.stand_ins),
        )
        # What hangs or is missing would only do so again.
        can_ask = all(failure.kind in ("wrong", "raised") for failure in attempt.failures)
        if attempt.failures and can_ask:
            self.student.start_afresh(attempt.stand_ins)
            mistakes = [mistake for mistake in self.mistakes if mistake.exercise == name]
            calls = self.suite.calls[name]
            result.diagnosis = diagnose(self.student, calls, mistakes, self.assignment)
        if attempt.failures and not result.diagnosis:
            result.behaviour = _behaviour(attempt)
        self.student.allow(self.assignment.limits.exercise_seconds)
        for (test, failure), (_, at_first) in zip(attempt.outcomes, self.first[name].outcomes):
            shown = failure
            if failure and self.assignment.feedback != "full":
                # Once it has seen hidden inputs, all that the student's code says may carry them.
                shown = None if test.hidden else at_first
            elif failure and can_ask and shrink:
                shown = self.suite.shrink(test, self.link, failure)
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
        it and (it.kind, it.call, it.compared or it.returned or it.message.partition(":")[0])
        for _, it in attempt.outcomes
    ]
    return hashlib.sha256(repr(symptoms).encode()).hexdigest()[:8]
