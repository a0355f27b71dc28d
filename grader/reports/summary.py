"""What the class page shows, gathered from one result at a time."""

from collections import Counter, defaultdict
from dataclasses import dataclass, field
from typing import NamedTuple

from grader.reports.findings import Finding, findings, headline
from grader.reports.grade import Grade
from grader.result import ExerciseResult, Result, exact


class StudentRow(NamedTuple):
    """A row of the class table."""

    name: str
    grade: Grade
    status: str
    exercises: dict[str, float]
    concerns: list[str]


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

    def add(self, result: Result, grade: Grade) -> None:
        unscored = [headline(result), *result.notes] if result.status != "graded" else []
        scores = {exercise.name: exercise.score for exercise in result.exercises}
        concerns = list(dict.fromkeys(unscored + result.concerns + grade.concerns))
        student = StudentRow(grade.name or result.student, grade, result.status, scores, concerns)
        self.students.append(student)
        self.max_score = grade.max_score
        for exercise in result.exercises:
            self.titles[exercise.name] = exercise.title
            tests = self.tests.setdefault(exercise.name, defaultdict(Counter))
            for test in exercise.tests:
                tests[test.name, test.title, test.hidden][test.passed] += 1
            for known in exercise.hints:
                group = Group(exercise.title, known.name, known.hint)
                self.groups.setdefault((exercise.name, known.name), group).students.append(student)
            if not (exercise.passed or exercise.hints):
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
