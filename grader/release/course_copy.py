"""A copy of the course that holds one assignment."""

from pathlib import Path

import tomli_w

from grader.course.config import Assignment, AssignmentTable
from grader.course.files import all_files, files_under, public_files
from grader.course.stubs import read_stubs
from grader.errors import UserError
from grader.submissions.files import Files


def public_copy(assignment: Assignment) -> Files:
    """All that the visible tests need. It has no seed, which would reveal the hidden examples."""
    return _copy(assignment, public_files(assignment))


def private_copy(assignment: Assignment) -> Files:
    """All that is needed to run every test and to name mistakes."""
    assignment = assignment.model_copy(update={"toolkit": []})  # only the notebook uses it
    return _copy(assignment, all_files(assignment), seed=assignment.seed)


def _copy(assignment: Assignment, files: Files, **top_level: int) -> Files:
    """`files`, with a `course.toml` that has this assignment and the `top_level` keys."""
    if assignment.source:
        source = Path("source", assignment.name)
        assignment = assignment.model_copy(update={"source": source, "exercises": {}})
    read_stubs(assignment)  # so that a missing stub is reported here, not to a student
    if assignment.exercises and not files_under(assignment.root, assignment.visible_tests):
        raise UserError(f"{assignment.visible_tests} has no tests for students to run. Add some.")
    for path in filter(None, [*assignment.data, assignment.describe]):
        if path.is_absolute() or ".." in path.parts:
            raise UserError(
                f"{assignment.root / 'course.toml'} names {path}, which a release cannot carry. "
                "Move the file into the course's folder, and name it from there."
            )
    keys = AssignmentTable.model_fields.keys() - {"toolkit"}
    if not assignment.source:
        assignment = assignment.model_copy(update={"exercises": assignment.outline})
    table = assignment.model_dump(mode="json", include=keys, exclude_defaults=True)
    course = tomli_w.dumps({**top_level, "assignments": {assignment.name: table}})
    return files | {"course.toml": course.encode()}
