"""Proving a test suite: it must accept every right solution, and reject and name each wrong one."""

from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

from grader.checking.records import Failure
from grader.course.config import Assignment
from grader.course.solutions import Variant, as_submission, modules, variants
from grader.errors import UserError
from grader.judge.grading import Judge
from grader.judge.session import open_judge
from grader.result import ExerciseResult, Result


@dataclass
class SolutionCheck:
    """The result of one known solution, and what is wrong if it is not the expected one."""

    kind: str  # reference, stubs, alternative or mistake
    name: str
    result: Result
    problems: list[str]  # each with its fix

    @property
    def caught_by_visible_tests(self) -> bool:
        tests = (test for exercise in self.result.exercises for test in exercise.tests)
        return any(not test.hidden and not test.passed for test in tests)


def prove(assignment: Assignment, jobs: int | None) -> tuple[list[SolutionCheck], list[str]]:
    """Grade every known solution like a submission. Also returns which tests are missing."""
    if not assignment.solutions.is_dir():
        raise UserError(f"{assignment.solutions} is missing: verify needs the whole course.")
    alternatives, mistakes = variants(assignment, "alternatives"), variants(assignment, "mistakes")
    stubs = [(name, assignment.stubs / f"{name}.py") for name in assignment.exercises]
    solutions = {"reference": modules(assignment), "stubs": stubs}
    solutions |= {
        str(variant.path): modules(assignment, variant) for variant in alternatives + mistakes
    }
    # The author gets full feedback. Shrinking is off, since it changes no verdict.
    with open_judge(assignment.model_copy(update={"feedback": "full"}), in_depth=False) as judge:
        submissions = ((name, as_submission(solution)) for name, solution in solutions.items())
        results = {result.student: result for result in judge.grade_all(submissions, jobs)}
        gaps = list(_missing_tests(assignment, judge))

    checks = []

    def add(kind: str, name: str, result: Result, problems: Iterator[str]) -> None:
        if result.status != "graded":
            problems = iter([f"{kind} {name}: {' '.join(result.notes)}"])
        checks.append(SolutionCheck(kind, name, result, list(problems)))

    reference, untouched = results["reference"], results["stubs"]
    add("reference", "", reference, _right_solution_problems(reference, assignment.solutions))
    if checks[0].problems:  # every variant is built on the reference, and would repeat them
        return checks, gaps
    add("stubs", "", untouched, _stub_problems(untouched, assignment))
    for variant in alternatives:
        result = results[str(variant.path)]
        add("alternative", variant.name, result, _right_solution_problems(result, variant.path))
    for variant in mistakes:
        result = results[str(variant.path)]
        add("mistake", variant.name, result, _mistake_problems(result, variant))
    return checks, gaps


def _missing_tests(assignment: Assignment, judge: Judge) -> Iterator[str]:
    present = {(test.exercise, test.hidden) for test in judge.suite.tests}
    for exercise in assignment.exercises:
        for hidden, folder in ((False, assignment.visible_tests), (True, assignment.hidden_tests)):
            if (exercise, hidden) not in present:
                kind = "hidden" if hidden else "visible"
                yield f"{exercise} has no {kind} test. Write one in {folder}/test_{exercise}.py."


def _right_solution_problems(result: Result, place: Path) -> Iterator[str]:
    for exercise in result.exercises:
        if not exercise.passed:
            yield (
                f"{place} fails {_first_failure(exercise)}. "
                "Correct it, or make the test ask only what the handout states."
            )


def _stub_problems(result: Result, assignment: Assignment) -> Iterator[str]:
    for exercise in result.exercises:
        if earned := [test.name for test in exercise.tests if test.score]:
            yield (
                f"{assignment.stubs / exercise.name}.py earns points untouched, from "
                f"{', '.join(earned)}. Make the test ask for more, or the stub do less."
            )


def _mistake_problems(result: Result, mistake: Variant) -> Iterator[str]:
    if not mistake.hint:
        yield f"{mistake.path} has no hint. Write it as the file's docstring."
    for exercise in result.tested:
        if exercise.name != mistake.exercise:
            if exercise.score != exercise.max_score:
                yield (
                    f"{mistake.path} also fails {_first_failure(exercise)}. List "
                    f"{mistake.exercise} in the `uses` of {exercise.name}, or have that test "
                    "take it from `reference`."
                )
        elif exercise.score == exercise.max_score:
            yield (
                f"{mistake.path} loses no points. Add a test of {exercise.name} that catches it, "
                "or move it to alternatives/ if it is right."
            )
        elif not exercise.diagnosis or exercise.diagnosis.name != mistake.name:
            yield (
                f"{mistake.path} is not diagnosed as itself: it does not finish, behaves "
                f"differently each time, or answers every call of {exercise.name}'s tests as "
                "another mistake does. Add a case that tells them apart, or remove one."
            )


def _first_failure(exercise: ExerciseResult) -> str:
    test = next(test for test in exercise.tests if not test.passed)
    assert test.failure is not None
    return f"{test.name} of {exercise.name} ({brief(test.failure)})"


def brief(failure: Failure) -> str:
    """A failure in one line, such as "area(2, 3); gave 5; expected 6"."""
    values = {"gave": failure.returned, "expected": failure.expected}
    parts = [failure.call, *(f"{word} {value.text}" for word, value in values.items() if value)]
    return "; ".join(" ".join(part.split())[:160] for part in [*parts, failure.message] if part)
