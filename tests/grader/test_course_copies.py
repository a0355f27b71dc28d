"""Telling the course's own code from the student's, in a submission that holds both."""

import pytest
from classes import COURSE, RIGHT, put, tree

from grader.course.config import load_assignment
from grader.release.course_copy import public_copy
from grader.submissions.work import without_the_course

STUB = "exercises/sums/double.py"


@pytest.fixture
def assignment(tmp_path):
    others = {"solutions/other/double.py": RIGHT, "examples/attempt.py": RIGHT}
    return load_assignment(put(tmp_path / "course", COURSE | others), "sums")


@pytest.mark.parametrize("folder", ["", "fork/"])
@pytest.mark.parametrize("lost", ["course.toml", STUB, "nothing"])
def test_a_fork_keeps_only_the_student_s_code(assignment, folder, lost):
    fork = tree(assignment.root) | {"work/double.py": RIGHT}
    files = {folder + name: content for name, content in fork.items() if name != lost}
    kept = without_the_course(files, assignment)
    assert [name for name in kept if name.endswith(".py")] == [f"{folder}work/double.py"]


@pytest.mark.parametrize("name", [STUB, "double.py", "examples/attempt.py"])
def test_an_edited_stub_and_work_outside_a_copy_of_the_course_are_kept(assignment, name):
    assert without_the_course({name: RIGHT}, assignment) == {name: RIGHT}


def test_a_repository_that_is_its_own_course_keeps_its_work(assignment, tmp_path):
    repository = put(tmp_path / "repository", public_copy(assignment) | {"work/hw.py": RIGHT})
    kept = without_the_course(tree(repository), load_assignment(repository, "sums"))
    assert set(kept) == {"course.toml", "work/hw.py"}
