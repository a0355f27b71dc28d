"""`grader export`."""

from pathlib import Path

import click

from grader.cli.listing import echo_list
from grader.cli.options import EXISTING_FILE, EXISTING_FOLDER


@click.command()
@click.argument("out", metavar="DIR", type=EXISTING_FOLDER)
@click.option("--to", "platform", required=True, type=click.Choice(["canvas", "moodle"]))
@click.option(
    "--gradebook",
    required=True,
    type=EXISTING_FILE,
    help="Canvas's exported gradebook, or Moodle's grading worksheet.",
)
@click.option("--column", help="The column for these grades, where that is unclear.")
@click.option(
    "--roster",
    type=EXISTING_FILE,
    help="A CSV file with the columns student (a GitHub username or file name) and id (the LMS's).",
)
def export(
    out: Path, platform: str, gradebook: Path, column: str | None, roster: Path | None
) -> None:
    """Fill in an LMS's gradebook from the results in DIR, and pack the reports for upload."""
    from grader.gradebook.export import export_grades

    done = export_grades(out, platform, gradebook, column, roster)
    book, entered = done.book, len(done.outcomes.pop("Entered", []))
    scale = f"out of {book.maximum:g}" if book.maximum else "unscaled (no Points Possible row)"
    click.echo(f"{done.upload}: {entered} entered under {book.head[0][book.column]!r}, {scale}.")
    click.echo(f"{done.feedback}: {done.reports} of {done.matched} reports.")
    for outcome, learners in sorted(done.outcomes.items()):
        echo_list(outcome, learners)
    echo_list("Not in the gradebook under this id and name; see --roster", done.unmatched)
