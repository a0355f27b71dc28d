"""What the class page shows, gathered from one result at a time."""

import unicodedata
from collections import Counter, defaultdict
from dataclasses import dataclass, field
from typing import NamedTuple

from grader.reports.findings import Finding, concerns_of, findings
from grader.reports.grade import Grade
from grader.result import ExerciseResult, Result, exact

_STROKED = str.maketrans("øđłħæœı", "odlhaoi")  # letters that Unicode does not take apart


class StudentRow(NamedTuple):
    """A row of the class table."""

    name: str
    grade: Grade
    status: str
    exercises: dict[str, float | None]
    concerns: list[str]  # those that are not settled

    @property
    def order(self) -> tuple[str, str]:
        """By name, without case or accents: Åsa comes before Ben."""
        letters = unicodedata.normalize("NFKD", self.name.casefold()).translate(_STROKED)
        return "".join(c for c in letters if not unicodedata.combining(c)), self.grade.student


@dataclass
class Group:
    """The students who got one exercise wrong in one way."""

    exercise: str
    name: str = ""  # of the known mistake
    hint: str = ""
    example: Finding | None = None
    students: list[StudentRow] = field(default_factory=list)


@dataclass
class Summary:
    """Counts and short rows only, so that a large class needs little memory."""

    max_score: float = 0
    students: list[StudentRow] = field(default_factory=list)
    titles: dict[str, str] = field(default_factory=dict)
    # By exercise, then by a test's name, title and whether it is hidden: passes and failures.
    tests: dict[str, dict[tuple[str, str, bool], Counter[bool]]] = field(default_factory=dict)
    groups: dict[tuple[str, str], Group] = field(default_factory=dict)
    unanswered: Counter[str] = field(default_factory=Counter)  # by the exercise's title
    names: Counter[str] = field(default_factory=Counter)

    def add(self, result: Result, grade: Grade) -> None:
        scores = {exercise.name: exercise.score for exercise in result.exercises}
        scores |= {mark.name: mark.points for mark in grade.marks}
        concerns = [each for each in concerns_of(result, grade) if each not in grade.settled]
        status: str = result.status
        if grade.score is not None and result.score is None:
            status = "scored by the staff"
        elif grade.unmarked and result.score is not None:
            status = "unmarked"
        student = StudentRow(grade.name or result.student, grade, status, scores, concerns)
        self.students.append(student)
        self.names[student.name] += 1
        self.max_score = grade.max_score
        self.titles |= {exercise.name: exercise.title for exercise in result.exercises}
        for exercise in result.tested:
            tests = self.tests.setdefault(exercise.name, defaultdict(Counter))
            for test in exercise.tests:
                tests[test.name, test.title, test.hidden][test.passed] += 1
            for known in exercise.hints:
                group = Group(exercise.title, known.name, known.hint)
                self.groups.setdefault((exercise.name, known.name), group).students.append(student)
            if exercise.is_unanswered:
                self.unanswered[exercise.title] += 1
            elif not (exercise.passed or exercise.hints):
                self._unnamed_group(exercise).students.append(student)

    def _unnamed_group(self, exercise: ExerciseResult) -> Group:
        example = findings(exercise)[0]
        # Code that is missing or hangs has no behaviour to compare, so use its kind of failure.
        way = exercise.behaviour or (example.failure and example.failure.kind) or ""
        group = Group(exercise.title, example=example._replace(tests=example.tests[:1]))
        return self.groups.setdefault((exercise.name, way), group)

    @property
    def scores(self) -> list[float]:
        return [row.grade.score for row in self.students if row.grade.score is not None]

    @property
    def histogram(self) -> list[int]:
        """How many scores lie in each tenth of the maximum. The last tenth includes the top."""
        tenths = Counter(
            min(max(int(exact(10 * score / (self.max_score or 1))), 0), 9) for score in self.scores
        )
        return [tenths[tenth] for tenth in range(10)]

    @property
    def ranked(self) -> list[Group]:
        """The groups, largest first."""
        keys = sorted(self.groups, key=lambda key: (-len(self.groups[key].students), key))
        return [self.groups[key] for key in keys]
