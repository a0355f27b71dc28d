"""The handout of an assignment that is written as notebooks."""

from pathlib import Path

from grader.course.config import Assignment
from grader.errors import UserError
from grader.release.bundle import zipped


def build(assignment: Assignment, out: Path) -> str:
    """Write a lone notebook into `out` as it is, and anything more as a zip."""
    files = assignment.notebooks.public_files()
    listing = "".join(f"\n  {name}" for name in files) * (len(files) > 1)
    if len(files) > 1:
        inside = {f"{assignment.name}/{name}": content for name, content in files.items()}
        files = {f"{assignment.name}.zip": zipped(inside)}
    ((name, content),) = files.items()
    path = out / name
    if path.suffix != ".zip" and path.exists() and path.read_bytes() != content:
        raise UserError(f"{path} may hold somebody's work. Move it away, or choose another --out.")
    out.mkdir(parents=True, exist_ok=True)
    path.write_bytes(content)
    return f"Wrote {path}. It is all that students need.{listing}"
