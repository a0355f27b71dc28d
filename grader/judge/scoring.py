"""One student's scores: each exercise is tested, and retried where that is only fair."""

from dataclasses import dataclass, field

from grader.checking.proxy import Link
from grader.checking.records import Failure
from grader.judge.causes import Causes
from grader.judge.collection import Test
from grader.judge.stand_ins import StandIns, may_stand_in
from grader.judge.suite import Suite
from grader.protocol.messages import SetUp
from grader.protocol.wire import WIRE
from grader.result import exact
from grader.sandbox.calls import CallServer
from grader.sandbox.notebook_run import NotebookRun

# If one test meets an endless loop and uses up `exercise_seconds`, the others must still run.
SHARE_AFTER_TIMEOUT = 1 / 16  # of that limit, for each of them
AFTER_A_STOP = "This may only follow from an earlier call that was stopped, which lost all objects."
NO_NAMES = "It has none of the names that are asked for. Is it work for this assignment?"


@dataclass
class Attempt:
    """One run of an exercise's tests."""

    exercise: str
    set_up: SetUp
    link: Link
    outcomes: list[tuple[Test, Failure | None]] = field(default_factory=list)
    seconds: float = 0
    stood_in: list[str] = field(default_factory=list)  # the stand-ins that were in fact called
    is_own_work: bool = True  # or else a stand-in did it

    @property
    def score(self) -> float:
        return exact(sum(test.points for test, failure in self.outcomes if not failure))

    @property
    def failures(self) -> list[Failure]:
        return [failure for _, failure in self.outcomes if failure]

    @property
    def was_stopped(self) -> bool:
        return any(failure.kind == "stopped" for failure in self.failures)

    @property
    def is_worth_explaining(self) -> bool:
        """Not if it is unwritten, or fails only for a reason that the failure already gives."""
        plain = ("Absent", "OtherArguments", "NotImplementedError", "CRASHED", "GARBLED", "NOT_RUN")
        reasons = (failure.reason for failure in self.failures if not failure.skipped)
        return any(reason not in plain for reason in reasons)


class Scoring:
    """The student's code can remember what it is given, so the order of the steps matters.

    It sees a stand-in's answers only after every exercise has a score of its own.
    """

    def __init__(self, suite: Suite, server: CallServer, notebook: NotebookRun) -> None:
        self.suite, self.server, self.notebook = suite, server, notebook
        self.assignment, exercises = suite.assignment, suite.assignment.exercises
        self.causes = Causes(notebook, {name: exercises[name].defines for name in exercises})
        self.concerns: list[str] = []  # for the staff
        self.has_failed = False  # any test, in any attempt
        link = Link(WIRE, server.send, suite.stubs, server.seconds)
        self._first = {name: Attempt(name, SetUp({}), link) for name in exercises}
        self._result_types: dict[str, str] = {}

    def best_attempts(self) -> list[Attempt]:
        """The attempt that counts, for each exercise."""
        first = self._first
        self.suite.start_afresh()
        for test in self.suite.tests:
            self._run(test, first[test.exercise])
            if not test.hidden:  # later, a type's name could carry a hidden input
                self._result_types = dict(first[test.exercise].link.result_types)
        failures = {name: attempt.failures for name, attempt in first.items()}
        self.causes.require_known_python(failures)
        reasons = [failure.reason for failed in failures.values() for failure in failed]
        if reasons.count("Absent") == len(self.suite.tests):
            self.concerns.append(NO_NAMES)
        own = [self._as_checked(attempt) for attempt in first.values()]
        best = [self._charged_once(attempt) for attempt in own]
        for attempt in best:
            self._flag(attempt.exercise, attempt.failures)
        return best

    def attempt(self, exercise: str, set_up: SetUp, hidden: bool = True) -> Attempt:
        """Run an exercise's tests from the state that the notebook left."""
        self.server.start_afresh(set_up)
        self.suite.start_afresh()
        stand_ins = StandIns(self.suite.right, exercise, self.server, set(set_up.stand_ins))
        link = Link(WIRE, stand_ins.send, self.suite.stubs, self.server.seconds)
        attempt = Attempt(exercise, set_up, link)
        for test in self.suite.tests:
            if test.exercise == exercise and (hidden or not test.hidden):
                self._run(test, attempt)
        attempt.stood_in = [name for name in self.suite.stubs if stand_ins.used[name]]
        attempt.is_own_work = not stand_ins.did_the_work()
        return attempt

    def _run(self, test: Test, attempt: Attempt) -> None:
        budget, started = self.assignment.limits.exercise_seconds, self.server.seconds()
        is_stateless = self.suite.is_stateless

        def allow() -> None:
            spent = attempt.seconds + self.server.seconds() - started
            self.server.allow(max(budget - spent, budget * SHARE_AFTER_TIMEOUT))

        allow()
        failure = self.suite.run(test, attempt.link, on_failure=allow)
        attempt.seconds += self.server.seconds() - started
        if failure and failure.kind != "stopped" and attempt.was_stopped and not is_stateless:
            failure.message = f"{failure.message}\n{AFTER_A_STOP}".strip()
        attempt.outcomes.append((test, failure))
        if failure:
            self.has_failed = True
            self.causes.complete(test.exercise, failure)

    def _as_checked(self, last: Attempt) -> Attempt:
        """The better of a variable's last value, and the one that it had at its check."""
        if (name := last.exercise) not in self.notebook.changed_since_check:
            return last
        checked = self.attempt(name, SetUp({}, as_checked=True))
        outcomes = last.outcomes + checked.outcomes
        if last.score != checked.score and all(test.hidden for test, failed in outcomes if failed):
            self.concerns.append(f"{name} has one answer at its check, and another further down.")
        return checked if checked.score > last.score else last

    def _charged_once(self, own: Attempt) -> Attempt:
        """The better of an attempt, and one with stand-ins for functions that failed elsewhere."""
        if not (own.failures and (helpers := self._failed_helpers(own.exercise))):
            return own
        result_types = {helper: self._result_types.get(helper, "") for helper in helpers}
        helped = self.attempt(own.exercise, SetUp(result_types, own.set_up.as_checked))
        is_better = (helped.score, bool(helped.stood_in)) > (own.score, False)
        return helped if is_better and helped.is_own_work else own

    def _failed_helpers(self, name: str) -> list[str]:
        """The functions of other exercises that failed, and that this one may have called."""
        exercise = self.assignment.exercises[name]

        def may_help(function: str, home: str) -> bool:
            is_allowed = may_stand_in(self.assignment, home, name)
            return home in exercise.uses or (
                is_allowed and function in self.causes.names_read_by(name)
            )

        if exercise.timed or not self.suite.has_reference:
            return []
        return [
            function
            for function, (home, kind, *_) in self.suite.stubs.items()
            if kind == "function" and self._first[home].failures and may_help(function, home)
        ]

    def _flag(self, name: str, failures: list[Failure]) -> None:
        """Ask the staff to look at a loss that the answer itself may not have caused."""
        for failure in failures:
            if skipped := failure.skipped:
                place, why = f"{skipped.where}, line {skipped.line}", failure.why_skipped
                self.concerns.append(f"{name} lost points after {place} was skipped: {why}")
                return
        if any(failure.cause == "rule" for failure in failures):
            self.concerns.append(
                f"{name} lost points to a limit, or a package or file it may not use."
            )
