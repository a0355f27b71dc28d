"""A template repository, whose workflow runs the visible tests on each push."""

from pathlib import Path

import jinja2

from grader.course.config import Assignment
from grader.errors import UserError
from grader.release.bundle import platform_file, write_release
from grader.release.course_copy import public_copy
from grader.release.engine import engine_files
from grader.release.leaks import refuse_leaks
from grader.release.notebook import student_files


def build(assignment: Assignment, out: Path, modules: bool = False) -> str:
    """Write the repository's files into `out`, and say what to do with them."""
    files = public_copy(assignment)
    if not modules:
        files = student_files(assignment) | files
    elif assignment.source:
        raise UserError(f"{assignment.name} is written as notebooks. Leave out --modules.")
    else:
        # Students edit copies: the engine tells an answer from a stub by the originals.
        work = [assignment.stubs / f"{exercise}.py" for exercise in assignment.outline]
        data = [assignment.root / path for path in assignment.data]
        files |= {path.name: path.read_bytes() for path in work + data}
    readme = jinja2.Template(
        platform_file("github/README.md").decode(), trim_blocks=True, keep_trailing_newline=True
    )
    files |= {
        "README.md": readme.render(assignment=assignment, modules=modules).encode(),
        "pytest.ini": platform_file("github/pytest.ini"),
        ".gitignore": platform_file("github/gitignore"),
        ".github/workflows/classroom.yml": platform_file("github/classroom.yml"),
    }
    refuse_leaks(assignment, files)
    write_release(files | engine_files(".grader", assignment.packages), out)
    return f"Wrote a template repository to {out}. Push all of it, with its hidden folders."
