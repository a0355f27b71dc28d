"""How each of the three graders is set up for a class, run, and asked for its verdicts.

Set-up is not timed. The peers get one long-lived process per job, each with a share of the class.
"""

import ast
import re
import shutil
import sqlite3
import subprocess
import sys
import zipfile
from collections.abc import Mapping
from contextlib import closing
from dataclasses import dataclass
from importlib.metadata import version
from pathlib import Path

import nbformat
from pydantic import TypeAdapter

from benchmarks.classroom import BPE
from benchmarks.measure import HOME, REPO, Command, Cost, empty_folder, measure
from grader.course.source import parse
from grader.result import Result

GRADER = Path(sys.executable).with_name("grader")
PEERS = {"nbgrader": "0.9.6", "otter-grader": "7.0.0"}
SHARED = ["hypothesis", "ipykernel", "ipython", "nbclient"]  # the same versions for all three
OUR_CACHE = HOME / "cache"
PEERS_BIN = HOME / "peers" / "bin"
PEERS_TESTS = HOME / "tests"  # Hypothesis mines no constants from a folder of this name
PEERS_ENV = {
    "PATH": f"{PEERS_BIN}:/usr/bin:/bin",
    "PYTHONPATH": str(PEERS_TESTS),
    "PYTHONHASHSEED": "0",
    "COURSE_SEED": str(BPE.seed),
    "HYPOTHESIS_STORAGE_DIRECTORY": str(HOME / "hypothesis"),
    "IPYTHONDIR": str(HOME / "ipython"),
    "JUPYTER_CONFIG_DIR": str(HOME / "jupyter"),
    "JUPYTER_DATA_DIR": str(HOME / "jupyter"),
}

# Whether a student passed a test. None where the reference stood in, which no peer can match.
Verdicts = Mapping[tuple[str, str], bool | None]


@dataclass(frozen=True)
class Test:
    """One of the course's tests, as the peers find it."""

    module: str
    function: str

    @property
    def name(self) -> str:
        return f"{self.module}-{self.function}"

    def call(self, notebook: str) -> str:
        return f"fixtures.run({self.module!r}, {self.function!r}, {notebook})"


def versions() -> dict[str, str]:
    return {
        "bpe-grader": version("bpe-grader"),
        **PEERS,
        **{name: version(name) for name in SHARED},
    }


def install_peers() -> None:
    """Give the peers an environment of their own, and the course's tests as they are now."""
    if not (PEERS_BIN / "pip").exists():
        subprocess.run([sys.executable, "-m", "venv", PEERS_BIN.parent], check=True)
    pins = [f"{name}=={versions()[name]}" for name in [*PEERS, *SHARED]]
    measure([PEERS_BIN / "pip", "install", *pins])

    empty_folder(PEERS_TESTS.name)
    shutil.copy(REPO / "benchmarks" / "peer" / "fixtures.py", PEERS_TESTS)
    for module, path in _test_modules().items():
        source = path.read_text(encoding="utf-8")
        source = re.sub(r"(?m)^import pytest$", "import fixtures as pytest", source)
        _write(PEERS_TESTS / f"{module}.py", source)
    for name in BPE.exercises:
        shutil.copy(BPE.solutions / f"{name}.py", PEERS_TESTS)
    imports = [f"from {home} import {name}" for name, home in BPE.exercise_of.items()]
    _write(PEERS_TESTS / "reference.py", *imports)
    # As under our grader, this turns the handout's self-checks and experiments off.
    _write(HOME / "ipython" / "profile_default" / "startup" / "grader.py", "__grader__ = True")


def grade_command(notebooks: Path, out: Path, jobs: int, assignment: str = BPE.name) -> Command:
    return [GRADER, "grade", assignment, notebooks, "--out", out, "--jobs", str(jobs)]


def empty_our_cache() -> None:
    """Remove all that the grader keeps of a course. Hypothesis's tables stay, as the peers' do."""
    shutil.rmtree(OUR_CACHE / "bpe-grader" / "courses", ignore_errors=True)


def run_ours(notebooks: Path, out: Path, jobs: int) -> tuple[Cost, Verdicts]:
    environment = {"XDG_CACHE_HOME": str(OUR_CACHE)}
    cost, verdicts = measure(grade_command(notebooks, out, jobs), env=environment), {}
    for path in out.glob("students/*/result.json"):
        result = Result.model_validate_json(path.read_bytes())
        for exercise in result.exercises:
            for verdict in exercise.tests:
                module = f"{'hidden' if verdict.hidden else 'visible'}_test_{exercise.name}"
                test = Test(module, verdict.name)
                verdicts[result.student, test.name] = None if exercise.stand_ins else verdict.passed
    return cost, verdicts


def run_otter(notebooks: Path, out: Path, jobs: int, tests: list[Test]) -> tuple[Cost, Verdicts]:
    out.mkdir()
    lines = ["import fixtures", "from otter.test_files import test_case"]
    lines += ["OK_FORMAT = False", f"name = {BPE.name!r}"]
    for number, test in enumerate(tests):
        lines.append(f"@test_case(name={test.name!r}, points=1)")
        lines.append(f"def test_{number}(env): {test.call('env')}")
    with zipfile.ZipFile(out / "autograder.zip", "w") as autograder:
        autograder.writestr("tests/all.py", "\n".join(lines))
    batch: Command = [PEERS_BIN / "python", REPO / "benchmarks" / "peer" / "otter_batch.py"]
    commands = ([*batch, out / "autograder.zip", out, *share] for share in _shares(notebooks, jobs))
    return measure(*commands, env=PEERS_ENV), {
        (path.stem, test): passed
        for path in out.glob("*.json")
        for test, passed in TypeAdapter(dict[str, bool]).validate_json(path.read_bytes()).items()
    }


def run_nbgrader(notebooks: Path, out: Path, jobs: int, tests: list[Test]) -> tuple[Cost, Verdicts]:
    """nbgrader has no parallel mode. Each job gets a course, so none waits for a database."""
    courses = {out / f"job{job}": share for job, share in enumerate(_shares(notebooks, jobs))}

    def nbgrader(action: str) -> list[Command]:
        command: Command = [PEERS_BIN / "nbgrader", action, BPE.name]
        return [[*command, f"--CourseDirectory.root={course}"] for course in courses]

    for course, share in courses.items():
        _add_test_cells(share[0], tests, course / "source" / BPE.name)
        for path in share:
            _add_test_cells(path, tests, course / "submitted" / path.stem / BPE.name)
    measure(*nbgrader("generate_assignment"), env=PEERS_ENV)
    cost, verdicts = measure(*nbgrader("autograde"), env=PEERS_ENV), {}
    query = """SELECT student_id, base_cell.name, auto_score FROM grade
        JOIN base_cell ON base_cell.id = grade.cell_id
        JOIN submitted_notebook AS notebook ON notebook.id = grade.notebook_id
        JOIN submitted_assignment AS work ON work.id = notebook.assignment_id"""
    for course in courses:
        with closing(sqlite3.connect(course / "gradebook.db")) as gradebook:
            for student, test, score in gradebook.execute(query):
                verdicts[student, test] = score == 1
    return cost, verdicts


RUN_PEER = {"nbgrader": run_nbgrader, "Otter": run_otter}


def course_tests() -> list[Test]:
    return [
        Test(module, statement.name)
        for module, path in _test_modules().items()
        for statement in parse(path).body
        if isinstance(statement, ast.FunctionDef) and statement.name.startswith("test_")
    ]


def _test_modules() -> dict[str, Path]:
    """Each file of the two suites, under a name that lets them share one folder."""
    return {
        f"{kind}_{path.stem}" if path.stem.startswith("test_") else path.stem: path
        for kind, folder in {"visible": BPE.visible_tests, "hidden": BPE.hidden_tests}.items()
        for path in sorted(folder.glob("*.py"))
    }


def _add_test_cells(path: Path, tests: list[Test], folder: Path) -> None:
    """Copy a notebook with a cell for each test, since a cell is what nbgrader gives points to."""
    notebook = nbformat.read(path, as_version=4)
    for test in tests:
        role = {"grade_id": test.name, "points": 1, "schema_version": 3}
        role |= {"grade": True, "locked": True, "solution": False}
        source = f"import fixtures\n{test.call('globals()')}"
        notebook.cells.append(nbformat.v4.new_code_cell(source, metadata={"nbgrader": role}))
    _write(folder / f"{BPE.name}.ipynb", nbformat.writes(notebook))


def _shares(notebooks: Path, jobs: int) -> list[list[Path]]:
    paths = sorted(notebooks.iterdir())
    return [paths[job::jobs] for job in range(min(jobs, len(paths)))]


def _write(path: Path, *lines: str) -> None:
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_text("\n".join(lines), encoding="utf-8")
