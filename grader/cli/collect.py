"""`grader collect`."""

import os
import re
from pathlib import Path

import click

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

    Each repository PREFIX-USERNAME is taken as it stood at that student's deadline. The token is
    read from GH_TOKEN. A repository that cannot be read is recorded as an error, and the exit
    code is 1.
    """
    from grader.course.config import load_assignment
    from grader.platforms.collect import collect_all, read_roster
    from grader.reports.text import plain

    if not re.fullmatch(r"[!-~]+", token := os.environ.get("GH_TOKEN", "").strip()):
        raise UserError("Set GH_TOKEN to a token that can read the students' repositories.")
    if not re.fullmatch(r"[\w-]+/[\w.-]+", prefix, re.ASCII):
        raise UserError(f"{prefix!r} is not ORGANIZATION/PREFIX. For org/bpe-ada, write org/bpe.")
    students, left_out = read_roster(roster)
    for sentence in left_out:
        click.echo(sentence)
    assignment, prefix = load_assignment(course, name), f"{prefix.removesuffix('-')}-"
    rows = collect_all(assignment, students, prefix, token, late_days, out)
    for row in rows:
        outcome = f"{row.commit}, pushed {row.submitted}" if row.commit else "no push in time"
        click.echo(plain(f"{row.student}: {row.error or outcome}"))
    if any(row.error for row in rows):
        raise click.ClickException(
            "Some repositories could not be collected. GitHub answers 404 both for one that does "
            "not exist and for one that the token may not read."
        )
