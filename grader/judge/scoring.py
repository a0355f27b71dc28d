"""One student's exercises: tested, retried with stand-ins, and only then explained."""

import hashlib
from dataclasses import dataclass, field

from grader.checking.proxy import Link
from grader.checking.records import Failure
from grader.judge.catalogue import Catalogue
from grader.judge.causes import Causes
from grader.judge.collection import Test
from grader.judge.shrinking import shrink
from grader.judge.stand_ins import StandIns, may_stand_in
from grader.judge.suite import Suite
from grader.protocol.codec import Send
from grader.protocol.messages import SetUp
from grader.protocol.wire import WIRE
from grader.result import ExerciseResult, Verdict
from grader.sandbox.calls import CallServer
from grader.sandbox.notebook_run import NotebookRun

# If one test meets an endless loop and uses up `exercise_seconds`, the others must still run.
SHARE_AFTER_TIMEOUT = 1 / 16  # of that limit, for each of them
NO_NAMES = "It has none of the names that are asked for. Is it work for this assignment?"
WITHHELD = "It fails here in another way than with your own helpers. Fix those, and check again."


@dataclass
class Attempt:
    """One run of an exercise's tests."""

    set_up: SetUp
    link: Link
    outcomes: list[tuple[Test, Failure | None]] = field(default_factory=list)
    seconds: float = 0
    stood_in: list[str] = field(default_factory=list)  # the stand-ins that were in fact called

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

    def __init__(self, suite: Suite, catalogue: Catalogue, server: CallServer, run: NotebookRun):
        self.suite, self.catalogue, self.server, self.notebook = suite, catalogue, server, run
        self.assignment, self.causes = suite.assignment, Causes(run)
        self.link = Link(WIRE, server.send, suite.stubs, server.seconds)
        self.first = {name: Attempt(SetUp({}), self.link) for name in self.assignment.exercises}
        self.concerns: list[str] = []  # for the staff

    def exercises(self, may_shrink: bool) -> list[ExerciseResult]:
        for test in self.suite.tests:
            self._run(test, self.first[test.exercise])
        self.causes.require_known_python({name: run.failures for name, run in self.first.items()})
        failures = [failure for attempt in self.first.values() for failure in attempt.failures]
        if [failure.reason for failure in failures].count("Absent") == len(self.suite.tests):
            self.concerns.append(NO_NAMES)
        own = {name: self._as_checked(name) for name in self.first}
        best = {name: self._charged_once(name, attempt) for name, attempt in own.items()}
        return [self._explained(name, attempt, may_shrink) for name, attempt in best.items()]

    def _run(self, test: Test, attempt: Attempt) -> None:
        budget, started = self.assignment.limits.exercise_seconds, self.server.seconds()
        self.server.allow(max(budget - attempt.seconds, budget * SHARE_AFTER_TIMEOUT))
        attempt.outcomes.append((test, self.suite.run(test, attempt.link)))
        attempt.seconds += self.server.seconds() - started

    def _again(self, name: str, set_up: SetUp, send: Send) -> Attempt:
        attempt = Attempt(set_up, Link(WIRE, send, self.suite.stubs, self.server.seconds))
        self.server.start_afresh(set_up)
        for test, _ in self.first[name].outcomes:
            self._run(test, attempt)
        return attempt

    def _as_checked(self, name: str) -> Attempt:
        """The better of a variable's last value, and the one that it had at its check."""
        last = self.first[name]
        if name not in self.notebook.changed_since_check:
            return last
        checked = self._again(name, SetUp({}, as_checked=True), self.server.send)
        outcomes = last.outcomes + checked.outcomes
        if last.score != checked.score and all(test.hidden for test, failed in outcomes if failed):
            self.concerns.append(f"{name} has one answer at its check, and another further down.")
        return checked if checked.score > last.score else last

    def _charged_once(self, name: str, own: Attempt) -> Attempt:
        """The better of an attempt, and one with stand-ins for functions that failed elsewhere."""
        if not (own.failures and (helpers := self._failed_helpers(name))):
            return own
        stand_ins = StandIns(self.assignment, self.server, helpers)
        result_types = {
            helper: self.link.result_types.get(helper, "") for helper in sorted(helpers)
        }
        helped = self._again(name, SetUp(result_types, own.set_up.as_checked), stand_ins.send)
        helped.stood_in = [helper for helper in self.suite.stubs if stand_ins.used[helper]]
        listed = self.assignment.exercises[name].uses
        unlisted = (key for key in helped.stood_in if self.suite.stubs[key].exercise not in listed)
        if any(map(stand_ins.did_the_work, unlisted)):
            return own
        return helped if (helped.score, bool(helped.stood_in)) > (own.score, False) else own

    def _failed_helpers(self, name: str) -> set[str]:
        """The functions of other exercises that failed, and that this one may have called."""
        exercise = self.assignment.exercises[name]
        failed = {
            function: stub.exercise
            for function, stub in self.suite.stubs.items()
            if stub.kind == "function" and self.first[stub.exercise].failures
            if stub.exercise in exercise.uses or may_stand_in(self.assignment, stub.exercise, name)
        }
        if exercise.timed or not self.suite.has_reference:
            return set()
        return {
            function
            for function, home in failed.items()
            if home in exercise.uses or function in self.causes.names_read_by(name)
        }

    def _explained(self, name: str, attempt: Attempt, may_shrink: bool) -> ExerciseResult:
        result = ExerciseResult(
            name=name,
            title=self.assignment.exercises[name].title,
            score=attempt.score,
            max_score=sum(test.points for test, _ in attempt.outcomes),
            tests=[],
            stand_ins=attempt.stood_in,
        )
        # It is no use to call code again that hung or is missing.
        can_ask = all(failure.kind in ("wrong", "raised") for failure in attempt.failures)
        if attempt.failures and can_ask:
            self.server.start_afresh(attempt.set_up)
            result.diagnosis = self.catalogue.diagnose(name, self.server, attempt.link.send)
        if attempt.failures and not result.diagnosis:
            result.behaviour = _behaviour(attempt)
        self.server.allow(self.assignment.limits.exercise_seconds)
        for (test, failure), (_, at_first) in zip(attempt.outcomes, self.first[name].outcomes):
            shown = failure
            if failure and self.assignment.feedback != "full":
                # Once it has seen hidden inputs, all that the student's code says may carry them.
                shown = (
                    None
                    if test.hidden
                    else at_first
                    if at_first == failure
                    else Failure("wrong", WITHHELD)
                )
            elif failure and can_ask and may_shrink:
                shown = shrink(self.suite, test, attempt.link, failure)
            for found in {id(each): each for each in (failure, shown) if each}.values():
                self.causes.complete(name, found)
            verdict = Verdict(
                name=test.name,
                title=test.title,
                hidden=test.hidden,
                passed=not failure,
                score=0 if failure else test.points,
                max_score=test.points,
                failure=shown,
                cause=failure.cause if failure else None,
            )
            result.tests.append(verdict)
        self._flag(name, attempt.failures)
        return result

    def _flag(self, name: str, failures: list[Failure]) -> None:
        """Ask the staff to look at a loss that the answer itself may not have caused."""
        if skipped := next((failure for failure in failures if failure.skipped), None):
            assert skipped.skipped
            place = f"{skipped.skipped.where}, line {skipped.skipped.line}"
            self.concerns.append(
                f"{name} lost points after {place} was skipped: {skipped.why_skipped}"
            )
        elif any(failure.cause == "rule" for failure in failures):
            self.concerns.append(
                f"{name} lost points to a limit, or a package or file it may not use."
            )


def _behaviour(attempt: Attempt) -> str:
    """A short name for where each test first failed, and with what result."""
    symptoms = [
        failure
        and (failure.kind, failure.call, failure.compared or failure.returned or failure.reason)
        for _, failure in attempt.outcomes
    ]
    return hashlib.sha256(repr(symptoms).encode()).hexdigest()[:8]
