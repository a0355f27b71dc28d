"""Grading the one submission that a platform hands over."""

from collections.abc import Sequence
from pathlib import Path

from grader.course.config import load_assignment, load_course
from grader.errors import Unreadable
from grader.judge.session import open_judge
from grader.result import Result
from grader.submissions.files import read_files
from grader.submissions.work import without_the_course


def grade_folder(folder: Path, hidden: bool = False, secrets: Sequence[Path] = ()) -> Result:
    """Grade `folder` with the release in the working folder, which has only one assignment.

    If there are `secrets`, first prove that the student's code cannot read them.
    """
    assignment = load_assignment(None, next(iter(load_course(None))))
    with open_judge(assignment, hidden=hidden) as judge:
        if secrets:
            judge.require_confinement(secrets)
        try:
            return judge.grade("student", without_the_course(read_files(folder), assignment))
        except Unreadable as error:
            return judge.without_score("student", "unreadable", str(error))
