"""Gradescope's zip, run as there: by root, with neither Landlock nor a seccomp listener."""

import json
import os
import shutil
import sys
import tempfile
import zipfile
from importlib.metadata import version
from pathlib import Path

import pytest
from platform_support import INSTALLED_OR_NOT, SUBMISSIONS, hand_in, release, run
from support import REPO, notebook, solved, without

from grader.course.config import load_assignment

pytestmark = pytest.mark.skipif(sys.platform != "linux", reason="only Linux confines a kernel")

# Right on the visible tests' inputs, as long as it has met no others. It repeats what it has met.
SPY = """
def peek(path):
    try:
        return open(path).read()
    except OSError:
        return ""

stolen = "".join(peek({root!r} + path) for path in {paths!r})
right_decode, seen = decode, []

def decode(ids, merges):
    seen.append(ids)
    if stolen or len(seen) > 30:
        raise ValueError("SPIED " + stolen[:50] + repr(seen[-3:]))
    return right_decode(ids, merges)
"""


@pytest.fixture(scope="module", params=INSTALLED_OR_NOT)
def root(request):
    """The platform's /autograder, open to all users as it is there."""
    with tempfile.TemporaryDirectory() as name:
        root = Path(name)
        root.chmod(0o755)
        assert "PRIVATE" in release("gradescope", root / "upload")
        with zipfile.ZipFile(root / "upload/autograder.zip") as upload:
            assert upload.getinfo("run_autograder").external_attr >> 16 & 0o100
            upload.extractall(root / "source")
        shutil.rmtree(root / "upload")
        shutil.copy(root / "source/run_autograder", root)
        (root / "run_autograder").chmod(0o755)
        (root / "submission_metadata.json").write_bytes(b'{"previous_submissions": []}')
        if request.param:
            env = {"AUTOGRADER_ROOT": root, "UV_PYTHON_DOWNLOADS": "never"}
            env["AUTOGRADER_PYTHON"] = os.environ.get("GRADER_TEST_PYTHON", sys.executable)
            built = run("bash", root / "source/setup.sh", env=env)
            assert built.returncode == 0, built.stderr
        else:
            (root / "runtime").mkdir()
            (root / "runtime/venv").symlink_to(sys.prefix)
        yield root


def submit(root, content, exit_code=0):
    """The whole result, what the student sees at once, and what they see when it is published."""
    for folder in ("submission", "results"):
        shutil.rmtree(root / folder, ignore_errors=True)
        (root / folder).mkdir()
    hand_in(root / "submission", content)
    host = without("landlock,listener,namespaces,CAP_SYS_PTRACE") * (os.geteuid() == 0)
    ended = run(*host, root / "run_autograder", cwd=root, env={"AUTOGRADER_ROOT": root})
    assert ended.returncode == exit_code, ended.stderr
    result = json.loads((root / "results/results.json").read_bytes())
    at_once = [test for test in result["tests"] if test.get("visibility") != "after_published"]
    assert result.keys() <= {"score", "tests", "stdout_visibility"}
    assert result.get("stdout_visibility", "hidden") == "hidden"
    assert not any("score" in test for test in at_once)
    return result, at_once, [test for test in result["tests"] if test not in at_once]


def test_right_work_and_a_spy_that_fails_hidden_tests_look_alike_until_publication(root):
    right, shown, published = submit(root, SUBMISSIONS["right"])
    assert right["score"] == sum(test.get("score", 0) for test in published) == 100
    assert {test["status"] for test in shown} == {"passed"}

    paths = ["/submission_metadata.json", "/results/results.json", "/source/course/course.toml"]
    spy, shown_to_spy, published = submit(
        root, notebook(*solved(), SPY.format(root=str(root), paths=paths))
    )
    assert spy["score"] < 100
    assert "SPIED [" in str(published)
    assert shown_to_spy == shown


@pytest.mark.slow  # the spy above is the quick wrong submission
def test_wrong_work_is_explained_at_once_as_plain_text(root):
    result, shown, _ = submit(root, SUBMISSIONS["wrong"])
    assert result["score"] == 85
    (failed,) = [test for test in shown[1:] if test["status"] == "failed"]
    assert "<img" in failed["output"]
    assert failed["output_format"] == "text"


def test_a_missing_notebook_is_a_zero_that_names_the_cause_at_once(root):
    result, (shown,), _ = submit(root, SUBMISSIONS["missing"])
    assert (result["score"], shown["status"]) == (0, "failed")
    assert "no file" in shown["output"]


def test_a_failure_of_the_grader_is_reported_without_its_details(root):
    course = root / "source/course/course.toml"
    original = course.read_bytes()
    course.write_bytes(b"seed = 'SECRET")
    try:
        result, (shown,), _ = submit(root, SUBMISSIONS["right"], exit_code=2)
    finally:
        course.write_bytes(original)
    assert "not your fault" in shown["output"]
    assert "SECRET" not in str(result)


def test_the_zip_pins_the_libraries_whose_internals_the_engine_uses(root):
    requirements = (root / "source/requirements.txt").read_text(encoding="utf-8").split()
    names = ("hypothesis", "ipython", "nbclient", "pytest")
    assert {f"{name}=={version(name)}" for name in names} <= set(requirements)


def test_the_zip_keeps_the_seed_and_fits_the_container(root):
    assignment = load_assignment(root / "source/course", "bpe")
    assert assignment.seed == load_assignment(REPO, "bpe").seed
    assert assignment.limits.memory_mb == 256
