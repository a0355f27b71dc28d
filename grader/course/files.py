"""The one list of an assignment's files: their contents, by their paths from `course.toml`."""

from pathlib import Path

from grader.course.config import Assignment


def public_files(assignment: Assignment) -> dict[str, bytes]:
    """What students may have: the stubs, the visible tests, the data and the `describe` file."""
    if assignment.source:
        return _in_source(assignment, assignment.notebooks.public_files())
    named = [*stub_paths(assignment), *assignment.data, assignment.describe]
    # A conftest.py that is higher up also serves the hidden tests, and may hold their cases.
    files = _read(assignment.root, *named, "tests/visible/conftest.py")
    return files_under(assignment.root, assignment.visible_tests) | files


def all_files(assignment: Assignment) -> dict[str, bytes]:
    """The public files, with the lesson, the solutions, the hidden tests and the toolkit."""
    if assignment.source:
        return _in_source(assignment, assignment.notebooks.all_files())
    files = public_files(assignment)
    for folder in (assignment.stubs, assignment.solutions, assignment.hidden_tests):
        files |= files_under(assignment.root, folder)
    conftests = ["conftest.py", "tests/conftest.py", "tests/hidden/conftest.py"]
    return files | _read(assignment.root, *conftests, *assignment.toolkit)


def stub_paths(assignment: Assignment) -> list[str]:
    """For example, `["exercises/weather/mean.py"]`."""
    folder = assignment.stubs.relative_to(assignment.root).as_posix()
    return [f"{folder}/{exercise}.py" for exercise in assignment.outline]


def files_under(root: Path, folder: Path) -> dict[str, bytes]:
    """The files in `folder`, except hidden ones and caches, by their paths from `root`."""
    return {
        path.relative_to(root).as_posix(): path.read_bytes()
        for path in filter(Path.is_file, sorted(folder.rglob("*")))
        if not any(part.startswith((".", "__pycache__")) for part in path.relative_to(folder).parts)
    }


def _in_source(assignment: Assignment, files: dict[str, bytes]) -> dict[str, bytes]:
    """A copy of the course has its notebooks here, wherever the original has them."""
    return {f"source/{assignment.name}/{name}": content for name, content in files.items()}


def _read(root: Path, *names: Path | str | None) -> dict[str, bytes]:
    """The named files that exist."""
    paths = {str(name): root / name for name in names if name}
    return {name: path.read_bytes() for name, path in paths.items() if path.is_file()}
