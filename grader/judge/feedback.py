"""From one student's final attempts to what they are told. Every score is fixed by now."""

import contextlib
import hashlib
from collections.abc import Iterator
from dataclasses import dataclass

from grader.explaining.examination import Examination
from grader.explaining.locating import Lab
from grader.explaining.records import Clues
from grader.judge.catalogue import Catalogue
from grader.judge.scoring import Attempt, Scoring
from grader.judge.shrinking import shrink
from grader.protocol.stops import Stopped
from grader.protocol.wire import WIRE
from grader.result import Diagnosis, ExerciseResult, Hint, Verdict
from grader.system.timer import TimeUp, cpu_limit

# Explaining makes a bounded number of calls. Its limits, in `exercise_seconds`, only catch a hang.
STUDENTS_SHARE, JUDGES_SHARE = 2, 10
# A count of steps ends most endless loops. One that it cannot see, as in C, gets this much.
SHARE_FOR_A_HANG = 1 / 4


@dataclass
class Feedback:
    """Explains one attempt at one exercise."""

    scoring: Scoring
    catalogue: Catalogue
    attempt: Attempt
    _examination: Examination | None = None
    _deadline: float = 0  # on the student's clock
    _is_cut_short: bool = False  # as it would be again

    def result(self) -> ExerciseResult:
        """The verdicts and the names of known mistakes, but nothing that the code itself said."""
        attempt = self.attempt
        verdicts = [
            Verdict(
                name=test.name,
                title=test.title,
                hidden=test.hidden,
                passed=not failure,
                score=0 if failure else test.points,
                max_score=test.points,
                cause=failure.cause if failure else None,
            )
            for test, failure in attempt.outcomes
        ]
        result = ExerciseResult(
            name=attempt.exercise,
            title=self.scoring.assignment.exercises[attempt.exercise].title,
            score=attempt.score,
            max_score=sum(verdict.max_score for verdict in verdicts),
            tests=verdicts,
            stand_ins=attempt.stood_in,
        )
        if attempt.is_worth_explaining:
            with self._within_limits():
                self._is_cut_short = attempt.was_stopped
                result.diagnosis, self._is_cut_short = self._diagnosis(), False
        if attempt.failures and not result.diagnosis:
            result.behaviour = _behaviour(attempt)
        return result

    def add_details(self, result: ExerciseResult, in_depth: bool) -> None:
        """Add the attempt's failures and, `in_depth`, smaller inputs and the clues."""
        scoring, attempt = self.scoring, self.attempt
        in_depth = in_depth and attempt.is_worth_explaining
        for verdict, (test, failure) in zip(result.tests, attempt.outcomes):
            if failure and not verdict.passed:
                verdict.failure = failure
                if in_depth and not attempt.was_stopped:
                    verdict.failure = shrink(scoring.suite, test, attempt.link, failure)
                if verdict.failure is not failure:
                    scoring.causes.complete(attempt.exercise, verdict.failure)
        if in_depth and not self._is_cut_short:
            sources = {cell.label: cell.source for cell in scoring.notebook.cells}
            failed = [test for test, failure in attempt.outcomes if failure]
            result.clues = Clues()
            with self._within_limits():
                examination = self._examination or self._examine(small=True)
                result.suspects = examination.clues(failed, sources, result.clues)
                # A new examination does not know what the names so far have explained.
                is_open = self._examination or not result.diagnosis
                if is_open and not any(failure.skipped for failure in attempt.failures):
                    slips = examination.slips.items()
                    hints = [*result.hints, *(Hint(name=name, hint=hint) for name, hint in slips)]
                    result.diagnosis = _as_diagnosis(hints)

    def _diagnosis(self) -> Diagnosis | None:
        examination = self._examination = self._examine(small := True)
        if not (examination.wrong or self.attempt.was_stopped):
            examination = self._examination = self._examine(small := False)
        catalogue = self.catalogue
        symptoms = catalogue.symptoms(self.attempt.exercise, small) if examination.to_name else {}
        names = examination.names(symptoms)
        hints = [Hint(name=name, hint=catalogue.mistakes[name].hint) for name in names]
        return _as_diagnosis(hints)

    def _examine(self, small: bool) -> Examination:
        """Make the calls of the attempt's tests again, from the state that the notebook left."""
        attempt, tests = self.attempt, {test for test, _ in self.attempt.outcomes}
        scripts = self.catalogue.scripts(attempt.exercise, small)
        scripts = [script for script in scripts if script[0].test in tests]
        self.scoring.server.start_afresh(attempt.set_up)
        names = self.scoring.assignment.exercises[attempt.exercise].defines
        send = self._send_briefly if attempt.was_stopped else attempt.link.send
        return Examination(Lab(WIRE, send), names, scripts, attempt.was_stopped)

    def _send_briefly(self, request: bytes) -> bytes:
        server, limits = self.scoring.server, self.scoring.assignment.limits
        left = self._deadline - server.seconds()
        server.allow(min(left, SHARE_FOR_A_HANG * limits.exercise_seconds))
        return self.attempt.link.send(request)

    @contextlib.contextmanager
    def _within_limits(self) -> Iterator[None]:
        """The student's replies may hold anything, so any error only cuts the explanation short."""
        seconds = self.scoring.assignment.limits.exercise_seconds
        self._deadline = self.scoring.server.seconds() + STUDENTS_SHARE * seconds
        self.scoring.server.allow(STUDENTS_SHARE * seconds)
        with (
            contextlib.suppress(Stopped, TimeUp, Exception),
            cpu_limit(JUDGES_SHARE * seconds),
        ):
            yield


def _as_diagnosis(hints: list[Hint]) -> Diagnosis | None:
    return Diagnosis(**dict(hints[0]), also=hints[1:]) if hints else None


def _behaviour(attempt: Attempt) -> str:
    """A short name for where each test first failed, and with what result."""
    symptoms = [
        failure and (failure.call, failure.compared or failure.returned or failure.reason)
        for _, failure in attempt.outcomes
    ]
    return hashlib.sha256(repr(symptoms).encode()).hexdigest()[:8]
