"""The reference, and the files that vary one exercise of it: alternatives and mistakes."""

import ast
from dataclasses import dataclass
from pathlib import Path
from typing import Literal

from grader.answers.scripts import MARK
from grader.answers.statements import defined_name
from grader.course.config import Assignment
from grader.course.source import parse
from grader.errors import UserError


@dataclass(frozen=True)
class Variant:
    """A file that redefines names of one exercise. The rest comes from the reference."""

    path: Path
    exercise: str
    hint: str  # its docstring

    @property
    def name(self) -> str:
        return self.path.stem


def variants(assignment: Assignment, kind: Literal["alternatives", "mistakes"]) -> list[Variant]:
    """The files of one kind. Each belongs to the exercise whose name it defines."""
    found, exercise_of = [], assignment.exercise_of
    for path in sorted((assignment.solutions / kind).glob("*.py")):
        tree = parse(path)
        exercises = {
            exercise_of[name] for name in map(defined_name, tree.body) if name in exercise_of
        }
        if len(exercises) != 1:
            raise UserError(
                f"{path} must define names of exactly one exercise, but it has those of "
                f"{len(exercises)}. The names are {', '.join(exercise_of)}; import the others."
            )
        hint = " ".join((ast.get_docstring(tree) or "").split())
        found.append(Variant(path, exercises.pop(), hint))
    return found


def modules(assignment: Assignment, variant: Variant | None = None) -> list[tuple[str, Path]]:
    """The files of a whole solution, in the order in which they run, each with its module."""
    files = []
    for exercise in assignment.exercises:
        files.append((exercise, assignment.solutions / f"{exercise}.py"))
        if variant and variant.exercise == exercise:
            files.append((exercise, variant.path))
    return files


def as_submission(solution: list[tuple[str, Path]]) -> dict[str, bytes]:
    """A folder of modules, where a variant's code is appended to the reference's module."""
    files: dict[str, bytes] = {}
    for module, path in solution:
        is_script = MARK.search(path.read_text(encoding="utf-8", errors="replace"))
        earlier = b"" if is_script else files.get(f"{module}.py", b"")
        files[f"{module}.py"] = earlier + path.read_bytes() + b"\n"
    return files
