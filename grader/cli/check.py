"""`grader check`."""

import sys
from pathlib import Path

import click

from grader.cli.options import EXISTING, course_option
from grader.errors import Unreadable


@click.command()
@click.argument("name", metavar="ASSIGNMENT")
@click.argument("path", required=False, type=EXISTING)
@course_option
def check(name: str, path: Path | None, course: Path | None) -> None:
    """Run the visible tests on your own work.

    PATH is a notebook, a .py file or a folder.  [default: the work in this folder]
    """
    from grader.course.config import load_assignment
    from grader.judge.session import open_judge
    from grader.submissions.own import read_own_work

    assignment = load_assignment(course, name)
    student = (path or Path.cwd()).resolve().stem
    with open_judge(assignment, hidden=False) as judge:
        try:
            result = judge.grade(student, *read_own_work(assignment, path))
        except Unreadable as cause:
            result = judge.without_score(student, "unreadable", str(cause))

    from grader.reports.terminal import print_result

    print_result(result)
    sys.exit(0 if result.passed else 1)
