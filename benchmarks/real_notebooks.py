"""Grade public notebooks with their own tool and with this one, and compare them test by test.

    python -m benchmarks.real_notebooks STEP CLONES WORK [PATTERN]

CLONES has a clone of each repository in real_notebooks.toml, named OWNER+NAME. This Python needs
nbgrader, otter-grader and the notebooks' packages. It runs other people's code: cut the network.
STEP is `native`, then `compare`, or `speed` for a class of 40. PATTERN selects notebooks.
"""

import json
import math
import re
import resource
import shutil
import subprocess
import sys
import time
import tomllib
from collections import Counter
from collections.abc import Iterator
from pathlib import Path

from grader.course.config import load_assignment
from grader.judge.notebooks.grading import NotebookJudge
from grader.judge.session import open_judge
from grader.submissions.files import read_files

HERE = Path(__file__).parent
TOOLS = Path(sys.executable).parent
CLASS_SIZE = 40


def run(folder: Path, *command: str | Path) -> str:
    done = subprocess.run(command, cwd=folder, capture_output=True, text=True)
    with (folder / "log.txt").open("a") as log:
        log.write(done.stdout + done.stderr)
    return done.stdout


def notebooks(clones: Path, work: Path, pattern: str) -> Iterator[tuple[str, Path, Path]]:
    """Each notebook's group, its path, and a folder to work in."""
    for group, courses in tomllib.loads((HERE / "real_notebooks.toml").read_text()).items():
        for course, paths in courses.items():
            for path in paths:
                name = re.sub(r"\W+", "-", f"{group} {course} {'/'.join(Path(path).parts[-2:])}")
                if re.search(pattern, name):
                    yield group, clones / course.replace("/", "+") / path, work / name


def native(notebook: Path, folder: Path) -> None:
    shutil.rmtree(folder, ignore_errors=True)
    others = shutil.ignore_patterns("*.ipynb", ".*", "dist", "autograder", "student")
    shutil.copytree(notebook.parent, folder / "source/a", ignore=others)
    shutil.copy(notebook, folder / "source/a")
    run(folder, sys.executable, HERE / "peer/native.py")


def adopted(folder: Path) -> Path:
    shutil.rmtree(folder / "course", ignore_errors=True)
    run(folder, TOOLS / "grader", "init", "course", "--from", "source/a")
    return folder / "course"


def compare(folder: Path) -> Counter[str]:
    """Print each difference, and count tests and solutions."""
    with open_judge(load_assignment(adopted(folder), "a")) as judge:
        assert isinstance(judge, NotebookJudge)
        sealed = sum(test.plan.is_sealed for tests in judge.tests.values() for test in tests)
        verdicts = json.loads((folder / "native.json").read_text())
        work = ((student, read_files(folder / "submitted" / student)) for student in verdicts)
        results = {result.student: result for result in judge.grade_all(work)}
    counts = Counter(notebooks=1, sealed=sealed)
    for student, theirs in verdicts.items():
        (folder / f"{student}.json").write_text(results[student].model_dump_json(indent=1))
        tests = (test for exercise in results[student].exercises for test in exercise.tests)
        ours = {test.name: test.model_dump() for test in tests}
        is_full_there = is_full_here = True
        for name, verdict in theirs.items():
            mine = ours.get(name, {"score": math.nan, "max_score": 0, "passed": None})
            score, passed = verdict
            agrees = math.isclose(score, mine["score"], abs_tol=0.001)
            agrees &= passed == mine["passed"]
            is_full_there &= passed
            is_full_here &= bool(mine["passed"])
            counts.update(verdicts=1, same=agrees, tests=student == "solution")
            counts.update(failed_there=not passed)
            if not agrees:
                here = mine["score"], mine["passed"]
                print(f"  {folder.name}, {student}, {name}: {verdict} there, {here} here")
        if student == "solution" and is_full_there:
            counts.update(full_there=1, full_here=is_full_here)
    return counts


def speed(folder: Path) -> None:
    """Time both tools on ten copies of each submission, one student at a time."""
    students = sorted(path for path in (folder / "submitted").iterdir() if path.name.isalnum())
    for number in range(len(students), CLASS_SIZE):
        copy = folder / f"submitted/copy-{number}"
        shutil.copytree(students[number % len(students)], copy, dirs_exist_ok=True)
    adopted(folder)
    shutil.rmtree(folder / "results", ignore_errors=True)
    commands = {"nbgrader": ["nbgrader", "autograde", "a", "--force"]}
    if (folder / "dist").exists():
        commands = {"Otter": ["python", str(HERE / "peer/native.py"), "again"]}
    commands["grader"] = [
        "grader",
        "grade",
        "a",
        "submitted",
        "--course=course",
        "--out=results",
        "--jobs=1",
    ]
    for tool, command in commands.items():
        before, started = resource.getrusage(resource.RUSAGE_CHILDREN), time.monotonic()
        run(folder, TOOLS / command[0], *command[1:])
        cpu = sum(resource.getrusage(resource.RUSAGE_CHILDREN)[:2]) - sum(before[:2])
        print(f"{folder.name}, {tool}: {time.monotonic() - started:.1f} s, {cpu:.1f} s of CPU")


def main(step: str, clones: str, work: str, pattern: str = "") -> None:
    totals: dict[str, Counter[str]] = {}
    for group, notebook, folder in notebooks(Path(clones), Path(work).resolve(), pattern):
        if step == "native":
            native(notebook, folder)
        if not (folder / "native.json").exists():
            print(f"{folder.name}: its own tool could not grade it. See {folder}/log.txt")
        elif step == "speed":
            speed(folder)
        elif step == "compare":
            print(folder.name, dict(counts := compare(folder)), flush=True)
            totals.setdefault(group, Counter()).update(counts)
    for group, counts in totals.items():
        print(group, dict(counts))


if __name__ == "__main__":
    main(*sys.argv[1:])
