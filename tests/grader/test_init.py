"""`grader init`, and docs/tutorial.md, which builds on the course that it writes."""

import json
import re
import shutil
import subprocess
import sys

import pytest
from click.testing import CliRunner
from support import REPO, run_grader
from toy import with_tests

from grader.cli.init import init
from grader.course.config import AssignmentTable, CourseTable, Exercise, load_course
from grader.errors import UserError

GUIDE = (REPO / "docs/tutorial.md").read_text(encoding="utf-8")
REFERENCE = (REPO / "docs/authoring.md").read_text(encoding="utf-8")


def start(folder):
    return CliRunner().invoke(init, [str(folder)], catch_exceptions=False).output


def contents(folder):
    return {
        path.relative_to(folder): path.read_bytes() for path in folder.rglob("*") if path.is_file()
    }


@pytest.fixture(scope="module")
def course(tmp_path_factory):
    """The starter, and each file that the guide has its reader add."""
    folder = tmp_path_factory.mktemp("init") / "my course"
    assert run_grader("init", folder).returncode == 0
    for name, text in re.findall(r"`([\w/]+\.\w+)`:\n\n```\w+\n(.*?)```", GUIDE, re.DOTALL):
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        with (folder / name).open("a", encoding="utf-8") as file:
            file.write(text)
    return folder


def test_the_starter_and_the_guides_assignments_verify(course):
    assert list(load_course(course)) == ["weather", "arrays", "dates"]
    run = run_grader("verify", cwd=course)
    assert run.returncode == 0, run.stdout + run.stderr
    [shown] = re.findall(r"```text\n(.*?)\nVerified", GUIDE, re.DOTALL)
    assert shown in run.stdout


def test_the_starter_releases_and_grades(course):
    release = run_grader("release", "weather", "--for", "notebook", "--out", "handout", cwd=course)
    assert release.returncode == 0, release.stderr
    work = ["examples/attempt.py", "handout/weather.ipynb"]
    grade = run_grader("grade", "weather", *work, "--out", "results", cwd=course)
    assert grade.returncode == 0, grade.stderr
    attempt, untouched = (
        json.loads((course / "results/students" / name / "result.json").read_bytes())
        for name in ("attempt", "weather")
    )
    assert untouched["score"] == 0 and "untouched handout" in untouched["concerns"][0]
    [wrong] = [part for part in with_tests(attempt) if part["score"] < part["max_score"]]
    assert wrong["diagnosis"]["name"] == "mean_rounds_down"


def test_plain_pytest_passes_in_the_starter(course):
    run = subprocess.run([sys.executable, "-m", "pytest"], cwd=course, capture_output=True)
    assert run.returncode == 0, run.stdout


def test_without_numpy_its_assignment_is_left_out_and_the_author_is_told(tmp_path, monkeypatch):
    assert "NumPy" not in start(tmp_path / "with")
    monkeypatch.setitem(sys.modules, "numpy", None)
    assert "NumPy is not installed" in start(tmp_path / "without")
    assert list(load_course(tmp_path / "without")) == ["weather"]
    assert not any(b"numpy" in content for content in contents(tmp_path / "without").values())
    left_out = contents(tmp_path / "with").keys() - contents(tmp_path / "without").keys()
    assert all("arrays" in name.parts for name in left_out)


@pytest.mark.parametrize("name", ["course.toml", "tests/visible/weather/test_mean.py", "tests"])
def test_a_file_in_the_way_is_named_and_nothing_is_written(tmp_path, name):
    (tmp_path / name).parent.mkdir(parents=True, exist_ok=True)
    (tmp_path / name).write_bytes(b"mine")
    with pytest.raises(UserError, match=f"{name} is there already"):
        start(tmp_path)
    assert list(contents(tmp_path).values()) == [b"mine"]


def test_other_files_in_the_folder_are_left_alone(tmp_path):
    (tmp_path / "README.md").write_bytes(b"mine")
    start(tmp_path)
    assert (tmp_path / "README.md").read_bytes() == b"mine"
    assert "weather" in load_course(tmp_path)


def test_every_file_of_the_starter_is_written_but_no_compiled_one(tmp_path, monkeypatch):
    module, installed = sys.modules["grader.cli.init"], tmp_path / "installed"
    shutil.copytree(module.STARTER, installed, ignore=shutil.ignore_patterns("__pycache__", ".*"))
    expected = contents(installed)
    (installed / "examples/__pycache__").mkdir()
    (installed / "examples/__pycache__/attempt.cpython-311.pyc").write_bytes(b"\xa7")
    monkeypatch.setattr(module, "STARTER", installed)
    start(tmp_path / "course")
    assert contents(tmp_path / "course") == expected


def test_the_guide_lists_exactly_the_keys_of_course_toml():
    section = REFERENCE.partition("\n## course.toml")[2].partition("\n## ")[0]
    keys = ["seed", *AssignmentTable.model_fields, *Exercise.model_fields]
    assert set(CourseTable.model_fields) == {"seed", "assignments"}
    assert sorted(re.findall(r"^\| `(\w+)` \|", section, re.MULTILINE)) == sorted(keys)


@pytest.mark.parametrize(
    ("mistake", "shown"),
    [
        ("weather/mistakes/station_averages_the_average", "it = Station(); it.record(1.0); it."),
        ("arrays/mistakes/anomalies_one_mean_for_all", "3.], [ 0.,  0.,  0.]]) (or very nearly)"),
    ],
)
def test_failures_with_objects_and_arrays_can_be_read_and_retyped(course, mistake, shown):
    run = run_grader("check", mistake.split("/")[0], f"solutions/{mistake}.py", cwd=course)
    assert shown in run.stdout
