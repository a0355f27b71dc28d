"""A final grade, as the reports show it. `gradebook/grade.py` works it out."""

from pydantic import BaseModel

from grader.result import Points


class Adjustment(BaseModel):
    """A change to the tests' score. The student's report shows each one."""

    points: float  # added to the score; negative for a penalty, 0 for a remark
    reason: str


class Grade(BaseModel):
    """What goes into the gradebook for one student."""

    student: str
    name: str = ""  # as the platform spells it, where it does
    score: float | None  # final; None is no score, not a zero
    max_score: Points
    adjustments: list[Adjustment] = []
    concerns: list[str] = []  # for the instructor only, beside the result's own
