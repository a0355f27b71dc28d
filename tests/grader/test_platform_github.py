"""The template repository, as a student and as its workflow use it."""

import base64
import json
import shutil
import tomllib
import zipfile
from pathlib import Path

import pytest
from markdown_it import MarkdownIt
from platform_support import (
    BIN,
    INSTALLED_OR_NOT,
    SUBMISSIONS,
    Job,
    fresh_environment,
    hand_in,
    log_commands,
    release,
    run,
)
from support import REPO

from grader.course.config import load_assignment
from grader.errors import UserError
from grader.release import classroom50, github
from grader.release.bundle import write_release
from grader.release.course_copy import private_copy, public_copy

WORKFLOW = Path(".github/workflows/classroom.yml")


@pytest.fixture(scope="module")
def template(tmp_path_factory):
    folder = tmp_path_factory.mktemp("template")
    release("github", folder)
    return folder


@pytest.fixture
def clone(template, tmp_path):
    return shutil.copytree(template, tmp_path / "clone")


@pytest.fixture(scope="module", params=INSTALLED_OR_NOT)
def programs(request, template, tmp_path_factory):
    if not request.param:
        return BIN
    folder = tmp_path_factory.mktemp("runner")
    programs = fresh_environment(folder / "python")
    clone = shutil.copytree(template, folder / "clone")
    hand_in(clone, SUBMISSIONS["right"])
    installed = Job(clone / WORKFLOW, clone, folder / "temp", programs).step("Install the grader")
    assert installed.returncode == 0, installed.stderr
    return programs


def push(clone, programs, submission):
    """The step's log, the job's summary, and what the reporter is given."""
    hand_in(clone, SUBMISSIONS[submission])
    job = Job(clone / WORKFLOW, clone, clone.parent / "temp", programs)
    graded = job.step("Run the visible tests")
    assert graded.returncode == 0, graded.stderr
    runner = job.steps["Report the points"]["with"]["runners"]
    encoded = job.variables("Report the points")[f"{runner.upper()}_RESULTS"]
    assert len(encoded) < 96 * 1024
    summary = job.summary.read_text(encoding="utf-8")
    return graded.stdout + graded.stderr, summary, json.loads(base64.b64decode(encoded))


def test_right_work_gets_all_the_visible_points_and_is_told_they_are_no_grade(clone, programs):
    _, summary, payload = push(clone, programs, "right")
    assert payload["status"] == "pass"
    assert 0 < sum(test["score"] for test in payload["tests"]) == payload["max_score"] < 100
    assert "not your grade" in summary


def test_wrong_work_is_explained_and_what_it_says_stays_text(clone, programs):
    log, summary, payload = push(clone, programs, "wrong")
    assert payload["status"] == "fail"
    for test in payload["tests"]:
        assert (test["status"] == "fail") == test["name"].startswith("Decoding: ")
    assert "obeyed" in log
    assert not log_commands(log)
    blocks = [token.type for token in MarkdownIt().parse(summary) if "<img" in token.content]
    assert set(blocks) == {"code_block"}


def test_a_missing_notebook_is_an_error_that_says_so(clone, programs):
    _, summary, payload = push(clone, programs, "missing")
    (test,) = payload["tests"]
    assert (payload["status"], test["status"], test["score"]) == ("error", "error", 0)
    assert "no notebook" in test["message"]
    assert "no notebook" in summary


def test_plain_pytest_and_check_test_the_students_work(clone, programs):
    hand_in(clone, SUBMISSIONS["wrong"])
    tested = run(programs / "pytest", "-q", "--tb=no", cwd=clone)
    failed = [line for line in tested.stdout.splitlines() if line.startswith("FAILED")]
    assert failed and all("test_decode.py" in line for line in failed), tested.stdout
    assert " passed" in tested.stdout
    checked = run(programs / "grader", "check", "bpe", cwd=clone)
    assert checked.returncode == 1
    assert "pass  Encoding" in checked.stdout
    assert "FAIL  Decoding" in checked.stdout


@pytest.mark.slow
def test_modules_are_answered_in_place(tmp_path):
    assignment = load_assignment(REPO, "bpe")
    github.build(assignment, tmp_path, modules=True)
    assert not list(tmp_path.rglob("*.ipynb"))
    for exercise in ("pair_counter", "merge", "train", "encode"):
        assert (tmp_path / f"{exercise}.py").exists()
        shutil.copy(assignment.solutions / f"{exercise}.py", tmp_path)
    checked = run(BIN / "grader", "check", "bpe", cwd=tmp_path)
    assert checked.stdout.count("pass  ") == 4
    assert "FAIL  Decoding" in checked.stdout


def test_public_releases_hold_one_assignment_and_no_secret(template, tmp_path):
    assignment = load_assignment(REPO, "bpe")
    classroom50.build(assignment, tmp_path)
    for folder in (template, tmp_path):
        course = tomllib.loads((folder / "course.toml").read_text(encoding="utf-8"))
        assert list(course) == ["assignments"]
        assert list(course["assignments"]) == ["bpe"]
        assert load_assignment(folder, "bpe").exercises == assignment.exercises
        assert not {"hidden", "solutions"} & {path.name for path in folder.rglob("*")}
        with zipfile.ZipFile(next(folder.rglob("*.whl"))) as wheel:
            tops = {name.partition("/")[0].partition("-")[0] for name in wheel.namelist()}
        assert tops == {"grader", "bpe_grader", "pytest_bpe_grader.py"}


@pytest.mark.parametrize("target", [github, classroom50])
def test_a_solution_named_as_data_is_not_released(target, tmp_path):
    data = [Path("solutions/bpe/train.py")]
    with pytest.raises(UserError, match=r"train\.py"):
        target.build(load_assignment(REPO, "bpe").model_copy(update={"data": data}), tmp_path)
    assert not any(tmp_path.iterdir())


def test_the_deadline_and_limits_survive_the_copy(tmp_path):
    write_release(public_copy(load_assignment(REPO, "bpe")), tmp_path / "first")
    course = tmp_path / "first/course.toml"
    settings = "due = 2027-03-01T23:59:00-05:00\nlimits = {memory_mb = 1024, files = 0}\n"
    text = course.read_text(encoding="utf-8")
    course.write_text(text.replace("]\n", f"]\n{settings}", 1), encoding="utf-8")
    original = load_assignment(tmp_path / "first", "bpe")
    write_release(public_copy(original), tmp_path / "second")
    copy = load_assignment(tmp_path / "second", "bpe")
    assert original.due
    assert copy.model_dump(exclude={"root"}) == original.model_dump(exclude={"root"})


def test_only_the_visible_tests_own_conftest_is_public(tmp_path):
    names = {f"{folder}conftest.py" for folder in ("", "tests/", "tests/visible/", "tests/hidden/")}
    write_release(public_copy(load_assignment(REPO, "bpe")), tmp_path)
    (tmp_path / "tests/hidden").mkdir()
    for name in names:
        (tmp_path / name).touch()
    assignment = load_assignment(tmp_path, "bpe")
    assert names <= private_copy(assignment).keys()
    assert names & public_copy(assignment).keys() == {"tests/visible/conftest.py"}


def test_a_file_outside_the_course_is_refused():
    assignment = load_assignment(REPO, "bpe").model_copy(update={"data": [Path("../corpus.txt")]})
    with pytest.raises(UserError, match="Move the file"):
        public_copy(assignment)


def test_a_release_may_be_rewritten_but_never_mixed_with_other_files(tmp_path):
    (tmp_path / ".git").mkdir()
    write_release({"course.toml": b"first"}, tmp_path)
    write_release({"course.toml": b"second"}, tmp_path)
    (tmp_path / "autograder.zip").touch()
    with pytest.raises(UserError, match=r"autograder\.zip"):
        write_release({"course.toml": b"third"}, tmp_path)
    assert (tmp_path / "course.toml").read_bytes() == b"second"


@pytest.mark.slow
@pytest.mark.skipif(not shutil.which("actionlint"), reason="actionlint is not installed")
def test_every_workflow_passes_actionlint(template):
    linted = run("actionlint", template / WORKFLOW, *REPO.glob(".github/workflows/*.yml"))
    assert linted.returncode == 0, linted.stdout
