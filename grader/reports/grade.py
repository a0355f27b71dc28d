"""A final grade, as the reports show it. `gradebook/grade.py` works it out."""

from pydantic import BaseModel

from grader.result import Points


class Adjustment(BaseModel):
    """A change to the tests' score. The student's report shows each one."""

    points: float | None  # added to the score; negative for a penalty, None for a remark
    reason: str


class Mark(BaseModel):
    """The outcome of a question that is marked by hand."""

    name: str
    title: str
    points: float | None  # None until it is marked
    max_score: Points
    comments: list[tuple[float | None, str]] = []  # each with its points, if it is the rubric's
    trouble: str = ""  # for the staff: why a mark that was given does not count


class Grade(BaseModel):
    """What goes into the gradebook for one student."""

    student: str
    name: str = ""  # as the platform spells it, where it does
    score: float | None  # final; None is no score, not a zero
    max_score: Points
    marks: list[Mark] = []
    adjustments: list[Adjustment] = []
    lateness: str = ""  # such as "2 days late"
    concerns: list[str] = []  # for the instructor only, beside the result's own
    settled: list[str] = []  # of either, those that the staff have dealt with

    @property
    def unmarked(self) -> list[Mark]:
        """The questions that the final score waits for."""
        return [mark for mark in self.marks if mark.points is None and self.score is None]
