"""`grader collect`."""

import os
import re
from pathlib import Path

import click

from grader.cli.listing import counted, echo_list
from grader.cli.options import EXISTING_FILE, course_option, out_option
from grader.errors import UserError


@click.command()
@click.argument("name", metavar="ASSIGNMENT")
@click.argument("prefix", metavar="ORGANIZATION/PREFIX")
@click.option(
    "--roster",
    required=True,
    type=EXISTING_FILE,
    help="A CSV file with a column named username or github_username.",
)
@out_option(help="A new folder, to give to `grader grade`.")
@click.option(
    "--late-days",
    default=0,
    type=click.IntRange(0, 365),
    help="Also take pushes up to this many days late. The late policy applies to them.",
)
@course_option
def collect(
    name: str, prefix: str, roster: Path, out: Path, late_days: int, course: Path | None
) -> None:
    """Download a class's work from GitHub.

    Each repository PREFIX-USERNAME, or the student's PREFIX-group-N, is taken as it stood at that
    student's deadline. The token is read from GH_TOKEN. A repository that cannot be read is
    recorded as an error, and the exit code is 1.
    """
    from grader.course.config import load_assignment
    from grader.gradebook.decision_files import find_decisions
    from grader.platforms.collect import collect_all, read_roster
    from grader.reports.text import plain

    if not re.fullmatch(r"[!-~]+", token := os.environ.get("GH_TOKEN", "").strip()):
        raise UserError("Set GH_TOKEN to a token that can read the students' repositories.")
    if not re.fullmatch(r"[\w-]+/[\w.-]+", prefix, re.ASCII):
        raise UserError(f"{prefix!r} is not ORGANIZATION/PREFIX. For org/bpe-ada, write org/bpe.")
    people = read_roster(roster)
    assignment, prefix = load_assignment(course, name), f"{prefix.removesuffix('-')}-"
    decisions = find_decisions(assignment)
    files = counted(len(decisions.sheets), "decisions file")
    click.echo(f"Roster: {counted(len(people.students), 'student')}; {files}.")
    echo_list("Not used", people.left_out + decisions.unused)
    rows, staff = collect_all(assignment, people, prefix, token, late_days, out)
    for row in rows:
        outcome = f"{row.commit}, pushed {row.submitted}" if row.commit else "no push in time"
        click.echo(plain(f"{row.student}: {row.error or outcome}. {row.concern}".strip()))
    echo_list("Taken for staff, whose pushes do not count", staff)
    if any(row.error for row in rows):
        raise click.ClickException(
            "Some repositories could not be collected. GitHub answers 404 both for one that does "
            "not exist and for one that the token may not read."
        )
