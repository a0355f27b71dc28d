"""The course's known mistakes, ready to be compared with a student's code."""

import contextlib

from grader.checking.diagnosis import RecordedCall, diagnose
from grader.course.config import Assignment
from grader.course.solutions import variants
from grader.judge import trusted
from grader.protocol.codec import Send
from grader.protocol.plain import WireError
from grader.protocol.stops import Stopped
from grader.protocol.wire import WIRE
from grader.result import Diagnosis
from grader.sandbox.calls import CallServer
from grader.system.timer import TimeUp, cpu_limit

# All the mistakes together get so many times `exercise_seconds`. Most drop out after a few calls.
MISTAKES_SHARE = 5


class Catalogue:
    def __init__(self, assignment: Assignment, calls: dict[str, list[RecordedCall]]) -> None:
        self.assignment, self.calls = assignment, calls
        self.mistakes = {mistake.name: mistake for mistake in variants(assignment, "mistakes")}
        for mistake in self.mistakes.values():
            trusted.load(assignment, mistake)  # compiles it for all forks, and reports its errors

    def diagnose(self, exercise: str, server: CallServer, send: Send) -> Diagnosis | None:
        suspects = {
            name: trusted.replies(self.assignment, mistake)
            for name, mistake in self.mistakes.items()
            if mistake.exercise == exercise
        }
        seconds = self.assignment.limits.exercise_seconds
        server.allow(seconds)
        give_up = contextlib.suppress(Stopped, TimeUp, WireError, RecursionError)
        with give_up, cpu_limit(MISTAKES_SHARE * seconds):
            if name := diagnose(WIRE, send, self.calls.get(exercise, []), suspects):
                return Diagnosis(name=name, hint=self.mistakes[name].hint)
        return None
