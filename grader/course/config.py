"""`course.toml`, checked, and where each of a course's files lives."""

import tomllib
from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Self

from pydantic import AwareDatetime, BaseModel, Field, ValidationError, model_validator

from grader.course.deadline import LatePolicy
from grader.errors import UserError
from grader.result import Feedback, Points

if TYPE_CHECKING:
    from grader.course.notebooks.reading import Source

Identifier = Annotated[str, Field(pattern=r"^[^\W\d]\w*$")]
Slug = Annotated[str, Field(pattern=r"^\w[\w-]*$")]


class Table(BaseModel, extra="forbid"):
    """A table of `course.toml`, in which a misspelt key is an error."""


class Limits(Table):
    """What one submission may use. docs/security.md explains each."""

    top_level_seconds: float = Field(default=4, gt=0)
    exercise_seconds: float = Field(default=2, gt=0)
    submission_seconds: float = Field(default=120, gt=0)
    memory_mb: int = Field(default=1024, ge=32)
    file_mb: int = Field(default=4, ge=1)
    files: int = Field(default=64, ge=0)
    threads: int = Field(default=32, ge=0)  # a process counts as one
    reply_mb: int = Field(default=2, ge=1)


class Exercise(Table):
    """One module of an assignment and the names that it asks for, or a question to mark."""

    title: str
    defines: list[Identifier] = []
    uses: list[str] = []
    timed: bool = False
    by_hand: Annotated[Points, Field(ge=0, allow_inf_nan=False)] | None = None  # its maximum

    @model_validator(mode="after")
    def _is_tested_or_marked(self) -> Self:
        if self.by_hand is None and not self.defines:
            raise ValueError("list the names to test in `defines`, or give `by_hand` its points")
        if self.by_hand is not None and (self.defines or self.uses or self.timed):
            raise ValueError("a question that is marked `by_hand` has no tests: give only a title")
        return self


class AssignmentTable(Table):
    """The table `[assignments.NAME]`. Its paths are relative to `course.toml`."""

    title: str = ""
    source: Path | None = None  # notebooks in nbgrader's or Otter's format, in place of `exercises`
    exercises: dict[Identifier, Exercise] = {}
    feedback: Feedback = "full"
    packages: list[str] = []
    data: list[Path] = []
    describe: Path | None = None
    toolkit: list[Path] = []
    limits: Limits = Limits()
    due: AwareDatetime | None = None
    late: LatePolicy = LatePolicy()

    @model_validator(mode="after")
    def _has_one_source(self) -> Self:
        if bool(self.source) == bool(self.exercises):
            raise ValueError("give it either `exercises`, or a `source` with notebooks")
        if self.source and (self.data or self.toolkit or self.describe):
            raise ValueError("with `source`, the files that it needs go beside the notebooks")
        if self.source and self.feedback == "full":
            if "feedback" in self.model_fields_set:
                raise ValueError(
                    'a notebook\'s hidden tests are never shown. Use feedback = "hints"'
                )
            self.feedback = "hints"
        return self

    @model_validator(mode="after")
    def _exercises_fit_together(self) -> Self:
        earlier: dict[str, Exercise] = {}
        for name, exercise in self.exercises.items():
            for used in exercise.uses:
                if used not in earlier:
                    raise ValueError(
                        f"{name} uses {used!r}, which is not a tested exercise above it; "
                        f"choose from {list(earlier)}"
                    )
            for other_name, other in earlier.items():
                if twice := set(exercise.defines) & set(other.defines):
                    raise ValueError(f"{other_name} and {name} both define {min(twice)}; keep one")
            earlier |= {name: exercise} if exercise.by_hand is None else {}
        return self


class CourseTable(Table):
    """The whole file."""

    seed: int = 0
    assignments: dict[Slug, AssignmentTable] = Field(min_length=1)


class Assignment(AssignmentTable):
    """An assignment, in its place on disk."""

    name: str
    root: Path
    seed: int
    outline: dict[str, Exercise] = {}  # every exercise; `exercises` has those with tests

    @model_validator(mode="after")
    def _sort_out_exercises(self) -> Self:
        return self.set_outline(self.outline or self.exercises)

    def set_outline(self, outline: dict[str, Exercise]) -> Self:
        self.outline = outline
        self.exercises = {name: each for name, each in outline.items() if each.by_hand is None}
        return self

    @property
    def by_hand(self) -> dict[str, float]:
        """The maximum of each question that is marked by hand."""
        outline = self.outline.items()
        return {name: each.by_hand for name, each in outline if each.by_hand is not None}

    @cached_property
    def notebooks(self) -> "Source":
        """What `source` holds."""
        from grader.course.notebooks.reading import read_source

        return read_source(self.root / (self.source or ""))

    @property
    def stubs(self) -> Path:
        return self.root / "exercises" / self.name

    @property
    def solutions(self) -> Path:
        """Absent from a copy of the course that was released to students."""
        return self.root / "solutions" / self.name

    @property
    def visible_tests(self) -> Path:
        return self.root / "tests" / "visible" / self.name

    @property
    def hidden_tests(self) -> Path:
        return self.root / "tests" / "hidden" / self.name

    @property
    def exercise_of(self) -> dict[str, str]:
        """The exercise that asks for each name: `{"Station": "station", ...}`."""
        return {name: key for key, exercise in self.exercises.items() for name in exercise.defines}


def find_course(start: Path) -> Path | None:
    """The nearest folder at or above `start` that has a `course.toml`."""
    start = start.resolve()
    return next((top for top in (start, *start.parents) if (top / "course.toml").is_file()), None)


def load_course(folder: Path | None) -> dict[str, Assignment]:
    """The assignments of the course in `folder`, or of the nearest one."""
    root = folder.resolve() if folder else find_course(Path.cwd())
    if root is None or not (path := root / "course.toml").is_file():
        raise UserError(
            f"There is no course.toml in {folder or 'this folder or above it'}. "
            "Name the course's folder with --course, or start one with `grader init`."
        )
    try:
        course = CourseTable.model_validate(tomllib.loads(path.read_text(encoding="utf-8-sig")))
    except (tomllib.TOMLDecodeError, UnicodeDecodeError) as error:
        raise UserError(f"{path} is not valid TOML in UTF-8: {error}") from error
    except ValidationError as error:
        raise UserError("\n".join(_explain(path, error))) from error
    return {
        name: Assignment.model_validate(
            dict(table, title=table.title or name, name=name, root=root, seed=course.seed)
        )
        for name, table in course.assignments.items()
    }


def load_assignment(folder: Path | None, name: str) -> Assignment:
    """One assignment, all of whose files exist."""
    assignments = load_course(folder)
    if name not in assignments:
        raise UserError(f"No assignment is named {name!r}. Choose from: {', '.join(assignments)}.")
    assignment = assignments[name]
    for path in filter(None, [*assignment.data, *assignment.toolkit, assignment.describe]):
        if not (assignment.root / path).is_file():
            raise UserError(
                f"{assignment.root / 'course.toml'}: assignments.{name} names {path}, which is "
                "not a file. Paths are relative to course.toml."
            )
    if assignment.source:
        assignment.set_outline(
            {
                question.name: Exercise.model_construct(
                    title=question.title, by_hand=question.by_hand
                )
                for question in assignment.notebooks.questions
                if question.tests or question.by_hand is not None
            }
        )
    return assignment


def _explain(path: Path, error: ValidationError) -> list[str]:
    plain_words = {
        "extra_forbidden": "unknown key; check its spelling and its table",
        "missing": "this key is required",
        "timezone_aware": "add the time zone, as in 2027-03-01T23:59:00-05:00",
        "string_pattern_mismatch": "use only letters, digits and underscores in this name",
    }
    return [
        f"{path}: {'.'.join(map(str, problem['loc']))}: "
        + plain_words.get(problem["type"], problem["msg"].removeprefix("Value error, "))
        for problem in error.errors()
    ]
