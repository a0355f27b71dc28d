"""Gradescope's autograder zip: the one release that holds hidden tests and solutions."""

from pathlib import Path

from grader.course.config import Assignment
from grader.release.bundle import platform_file, write_release, zipped
from grader.release.course_copy import private_copy
from grader.release.engine import engine_files

# In a container of 768 MB, runaway code must meet its own limit before the container's.
MEMORY_MB = 256


def build(assignment: Assignment, out: Path) -> str:
    """Write autograder.zip into `out`, and say what to do with it."""
    if not assignment.source and "memory_mb" not in assignment.limits.model_fields_set:
        limits = assignment.limits.model_copy(update={"memory_mb": MEMORY_MB})
        assignment = assignment.model_copy(update={"limits": limits})
    files = {f"course/{name}": content for name, content in private_copy(assignment).items()}
    files |= engine_files("engine", assignment.packages)
    for script in ("setup.sh", "run_autograder"):
        files[script] = platform_file(f"gradescope/{script}")
    write_release({"autograder.zip": zipped(files)}, out)
    return (
        f"Wrote {out / 'autograder.zip'}. It is PRIVATE: it holds the hidden tests and the "
        "solutions. Upload it to Gradescope, and never give it to students."
    )
