"""Zeros that the instructor should look at, since the cause may not be a wrong answer."""

from collections.abc import Iterable

from grader.protocol.messages import Absent, Skipped
from grader.result import ExerciseResult

_UNFINISHED = {Absent.__name__, "NameError", "NotImplementedError"}
_COULD_NOT_LOAD = {"SyntaxError", "ImportError", "ModuleNotFoundError", "FileNotFoundError"}


def doubts(exercises: list[ExerciseResult], skipped: Iterable[Skipped]) -> list[str]:
    reasons = {  # of the first failure in each exercise with no points
        exercise.name: test.failure.reason
        for exercise in exercises
        for test in reversed(exercise.tests)
        if test.failure and not exercise.score
    }
    if list(reasons.values()).count(Absent.__name__) == len(exercises):
        return ["It has none of the names that are asked for. Is it work for this assignment?"]
    unfinished = [name for name, reason in reasons.items() if reason in _UNFINISHED]
    if unfinished and any(statement.exception in _COULD_NOT_LOAD for statement in skipped):
        return [f"The zero for {', '.join(unfinished)} may come from a statement that was skipped."]
    return []
