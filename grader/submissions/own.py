"""A student's own work, when they check it themselves."""

from pathlib import Path

from grader.course.config import Assignment
from grader.submissions.files import Files, read_files


def read_own_work(assignment: Assignment, path: Path | None) -> tuple[Files, str | None]:
    """The files at `path` (default: here), and its name if it is one file. Raises `Unreadable`."""
    if path is None and Path.cwd() == assignment.root and assignment.solutions.is_dir():
        # In the whole course, the work is in the handout or the stubs, and not in solutions/.
        name, root = assignment.name, assignment.root
        places = ["*.ipynb", f"exercises/{name}.ipynb", f"exercises/{name}/*.py"]
        found = [file for place in places for file in root.glob(place)]
        return {file.relative_to(root).as_posix(): file.read_bytes() for file in found}, None
    path = path or Path.cwd()
    files = read_files(path)
    if path.is_dir() or path.suffix.lower() == ".zip":
        return files, None
    (chosen,) = files
    beside = {file.name: file.read_bytes() for file in path.parent.glob("*.py") if file.is_file()}
    return beside | files, chosen
