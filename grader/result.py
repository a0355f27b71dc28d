"""The record of one graded submission. Every report and gradebook is made from it.

Treat every string in it as the student's: escape it wherever it is shown.
"""

from fractions import Fraction
from functools import lru_cache
from typing import Annotated, Literal, Self

from pydantic import AfterValidator, BaseModel, Field

from grader.checking.records import Failure
from grader.explaining.records import Clues, Suspect

Feedback = Literal["full", "hints", "score"]
Status = Literal["graded", "unreadable", "grader-error"]


@lru_cache
def exact(points: float) -> float:
    """A sum without float noise: `0.1 + 0.2` gives `0.3`, and three thirds the integer `1`."""
    fraction = Fraction(points).limit_denominator(10**6)
    return int(fraction) if fraction.denominator == 1 else float(fraction)


def rounded(points: float) -> float:
    """Points as people see them: `0.33` for a third, and `2` for `2.0`."""
    return exact(round(points, 2))


Points = Annotated[int | float, AfterValidator(exact)]


class Output(BaseModel):
    """Something that a cell printed or drew."""

    kind: str  # a MIME type, from protocol/display.py
    content: str  # in base64, for a picture other than an SVG


class Cell(BaseModel):
    """A notebook's cell, or a whole `.py` file."""

    label: str  # "cell 7" or "train.py"
    source: str
    is_code: bool = True
    module: str = "__main__"  # the namespace in which it runs
    marks: list[str] = []  # the question that it answers, or those that Otter checks after it
    is_ignored: bool = False  # it is tagged for Otter to leave out
    is_given: bool = False  # it is as it was in some version of the handout
    pictures: dict[str, Output] = {}  # by the address under which its text shows them
    outputs: list[Output] = []  # of the graded run, if the assignment has anything to mark


class Verdict(BaseModel):
    """The outcome of one test."""

    name: str
    title: str
    hidden: bool
    passed: bool
    score: Points
    max_score: Points
    failure: Failure | None = None  # also None where the feedback level withholds it
    cause: Literal["answer", "rule"] | None = None  # of the lost points


class Hint(BaseModel):
    """A known mistake that the student's code behaves like."""

    name: str
    hint: str


class Diagnosis(Hint):
    also: list[Hint] = []  # further mistakes in the same answer


class Answer(BaseModel):
    """What a student wrote for a question that is marked by hand."""

    stamp: str  # changes with the work, so that a mark is tied to what was marked
    likeness: str  # equal for identical answers, and "blank" for none
    is_misplaced: bool = False  # nothing was at the question's place, so these are other cells
    cells: list[Cell] = Field(default=[], exclude=True)


class ExerciseResult(BaseModel):
    """The outcome of one exercise."""

    name: str
    title: str
    by_hand: bool = False
    score: Points | None  # None if it is marked by hand
    max_score: Points
    tests: list[Verdict] = []
    answer: Answer | None = None
    diagnosis: Diagnosis | None = None
    suspects: list[Suspect] = []  # at most two, the likeliest first
    clues: Clues | None = None
    stand_ins: list[str] = []  # functions that the reference replaced, so as to charge them once
    behaviour: str | None = None  # equal for answers that are wrong in the same uncatalogued way

    @property
    def passed(self) -> bool:
        return all(test.passed for test in self.tests)

    @property
    def is_unanswered(self) -> bool:
        """Whether it is missing, or still the handout's placeholder."""
        failures = [test.failure for test in self.tests if test.failure]
        return not self.score and bool(failures) and all(map(_is_placeholder, failures))

    @property
    def hints(self) -> list[Hint]:
        return [self.diagnosis, *self.diagnosis.also] if self.diagnosis else []


class Result(BaseModel):
    """One student's `result.json`."""

    format: Literal[1] = 1
    student: str
    assignment: str
    status: Status = "graded"
    score: Points | None = None  # the tests' alone. None unless graded: no score is not a zero
    max_score: Points
    exercises: list[ExerciseResult] = []
    notes: list[str] = []
    title: str = ""  # the assignment's
    file: str | None = None  # which of the student's files was graded
    concerns: list[str] = []  # why the instructor should have a look
    feedback: Feedback = "full"
    visible_only: bool = False
    cells: list[Cell] = Field(default=[], exclude=True)  # the work itself; not in result.json

    @property
    def tested(self) -> list[ExerciseResult]:
        return [exercise for exercise in self.exercises if not exercise.by_hand]

    @property
    def by_hand(self) -> list[ExerciseResult]:
        return [exercise for exercise in self.exercises if exercise.by_hand]

    @property
    def passed(self) -> bool:
        return self.status == "graded" and all(exercise.passed for exercise in self.exercises)

    def for_student(self) -> Self:
        """What the student may see. At the level "score", hidden tests shrink to their sum."""
        shown = self.model_copy(update={"concerns": []})
        if self.feedback == "score":
            shown.exercises = [_score_only(exercise) for exercise in self.exercises]
        return shown


def _is_placeholder(failure: Failure) -> bool:
    is_none = failure.returned is not None and failure.returned.text == "None"
    is_variable = (failure.call or "").isidentifier()
    return failure.reason in ("Absent", "NotImplementedError") or (is_variable and is_none)


def _score_only(exercise: ExerciseResult) -> ExerciseResult:
    tests = [test for test in exercise.tests if not test.hidden]
    if hidden := [test for test in exercise.tests if test.hidden]:
        total = Verdict(
            name="hidden",
            title="Hidden tests",
            hidden=True,
            passed=all(test.passed for test in hidden),
            score=sum(test.score for test in hidden),
            max_score=sum(test.max_score for test in hidden),
        )
        tests.append(total)
    return exercise.model_copy(update={"tests": tests, "diagnosis": None, "behaviour": None})
