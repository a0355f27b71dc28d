"""What a report says, whether in a terminal or on a page."""

from typing import NamedTuple

from grader.checking.records import Failure
from grader.reports.grade import Grade
from grader.result import ExerciseResult, Result, Verdict, rounded


class Finding(NamedTuple):
    """One way of failing, and the tests that failed in that way."""

    failure: Failure | None
    tests: list[Verdict]


def findings(exercise: ExerciseResult) -> list[Finding]:
    """Each distinct failure once, the smallest call first and the withheld ones last."""
    found: dict[str, Finding] = {}
    for test in sorted((test for test in exercise.tests if not test.passed), key=_size):
        finding = found.setdefault(_cause(test.failure), Finding(test.failure, []))
        finding.tests.append(test)
    return list(found.values())


def _size(test: Verdict) -> tuple[bool, bool, int]:
    call = test.failure and test.failure.call
    # Measured in escapes, so that 'abc' counts as simpler than two rare characters.
    return not test.failure, not call, len(ascii(call))


def _cause(failure: Failure | None) -> str:
    """One exception from one line is one failure, whichever call led to it."""
    if failure is None or failure.kind == "wrong":
        return repr(failure)
    return repr((failure.kind, failure.message, failure.trace[-1:]))


def headline(result: Result) -> str:
    """The outcome in a few words."""
    if result.status == "unreadable":
        return "No score: the submission could not be read"
    if result.status == "grader-error":
        return "No score: the grader failed"
    if result.visible_only:
        tests = [test for exercise in result.exercises for test in exercise.tests]
        return f"{sum(test.passed for test in tests)} of {len(tests)} visible tests passed"
    what = "From the tests" if result.by_hand else "Score"
    return f"{what}: {rounded(result.score or 0)} / {rounded(result.max_score)}"


def points_of(exercise: ExerciseResult) -> str:
    """ "3 / 5", or "marked by hand, out of 5"."""
    if exercise.score is None:
        return f"marked by hand, out of {rounded(exercise.max_score)}"
    return f"{rounded(exercise.score)} / {rounded(exercise.max_score)}"


def concerns_of(result: Result, grade: Grade) -> list[str]:
    """Every reason for the staff to look at a student, settled or not."""
    unscored = [headline(result), *result.notes] if result.status != "graded" else []
    return list(dict.fromkeys(unscored + result.concerns + grade.concerns))


def caveat(result: Result) -> str:
    """A sentence that prevents a misreading of the headline, such as "This is not a zero"."""
    if result.status == "unreadable":
        return (
            "This is not a zero. No tests ran. Hand in the notebook again, or ask your instructor."
        )
    if result.status == "grader-error":
        return "This is not a zero, and not your fault. Tell your instructor."
    if result.visible_only:
        return "Only the visible tests ran. This is not your grade: hidden tests check more."
    if result.feedback != "full" and not all(exercise.passed for exercise in result.exercises):
        return "This assignment does not show the calls that hidden tests make."
    return ""


def charged_once(exercise: ExerciseResult) -> str:
    """Why the reference stood in for some of the student's functions."""
    names = " and ".join(exercise.stand_ins)
    said = f"A mistake in another exercise spoils your {names}, so a correct {names} stood in here."
    if exercise.passed:
        return f"{said} The mistake is charged once, where it was made."
    return (
        f"{said} What still fails is in this exercise, or in a helper or variable of your own that "
        "it uses, for which nothing can stand in."
    )
