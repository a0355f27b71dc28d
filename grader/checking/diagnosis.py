"""Naming a mistake by its behaviour: the student's function is run beside each known one."""

import contextlib
import functools
from dataclasses import dataclass
from typing import Any, NamedTuple

from grader.course.config import Assignment
from grader.course.solutions import Variant
from grader.judge import trusted
from grader.protocol.wire import WireError, unpack
from grader.result import Diagnosis
from grader.sandbox.calls import Student
from grader.sandbox.process import Stopped
from grader.system.timer import TimeUp, cpu_limit

# Code with one mistake may also have, or lack, a guard for an edge such as the empty input.
MOST_EDGES = 10
SYMPTOMS_PER_EDGE = 9


class Outcome(NamedTuple):
    """What a reply comes to."""

    value: object
    exception: str | None = None  # its built-in type


@dataclass
class Suspect:
    """A known mistake, and how it has compared with the student's code so far."""

    mistake: Variant
    reply: trusted.Reply
    symptoms: int = 0  # calls on which both are wrong in the same way
    edges: int = 0  # calls on which only the mistake is wrong, or only theirs gives nothing
    other_exception: bool = False

    def compare(self, known: bytes, theirs: Outcome, is_right: bool) -> bool:
        """Take in one call's outcomes, and say whether this mistake is still a candidate."""
        its = _outcome(known)
        if its.value == theirs.value:
            self.symptoms += not is_right
            self.other_exception |= its.exception != theirs.exception
            return True
        self.edges += 1
        gave_nothing = theirs.exception is not None or theirs.value == [None]
        return (is_right or gave_nothing) and self.edges <= MOST_EDGES


def diagnose(
    student: Student,
    calls: list[tuple[bytes, bytes]],  # each request, with the reference's reply
    mistakes: list[Variant],
    assignment: Assignment,
) -> Diagnosis | None:
    """The one mistake that answers the calls as the student does. It never guesses."""
    suspects = [Suspect(mistake, trusted.replies(assignment, mistake)) for mistake in mistakes]
    raised = 0
    budget = assignment.limits.exercise_seconds
    student.allow(budget)
    with contextlib.suppress(Stopped, TimeUp, WireError, RecursionError), cpu_limit(5 * budget):
        for request, right in calls:
            if not suspects:
                return None
            theirs = _outcome(student.reply(request))
            is_right = theirs.value == _outcome(right).value
            raised += theirs.exception is not None
            suspects = [it for it in suspects if it.compare(it.reply(request), theirs, is_right)]
        matches = [
            suspect
            for suspect in suspects
            if suspect.symptoms >= SYMPTOMS_PER_EDGE * suspect.edges
            # One mistake raises different exceptions in different code, so the few inputs that
            # raise identify it. But any typing error can make most inputs raise.
            if not suspect.other_exception or not (suspect.edges or 2 * raised > len(calls))
        ]
        exact = [suspect for suspect in matches if not suspect.edges]
        if len(best := exact or matches) == 1:
            return Diagnosis(name=best[0].mistake.name, hint=best[0].mistake.hint)
    return None


@functools.lru_cache(maxsize=4)  # on most calls, most replies are the same bytes
def _outcome(reply: bytes) -> Outcome:
    match unpack(reply, lambda _, kind: "an object"):
        case ["value", value, _]:
            return Outcome([_comparable(value)])
        case ["raised", _, str(built_in), *_]:
            return Outcome("raised", built_in)
    return Outcome(reply)


def _comparable(value: Any) -> object:
    """A value without the differences that no test minds."""
    if isinstance(value, list | tuple):
        return [it if type(it) is int else _comparable(it) for it in value]
    if isinstance(value, dict):
        return {key: it if type(it) is int else _comparable(it) for key, it in value.items()}
    if isinstance(value, float):
        return float(f"{value:.9g}") if value == value else "NaN"
    if hasattr(value, "tolist"):  # an array; an empty one may still claim a vast shape
        return _comparable(value.tolist()) if value.size else []
    return value
