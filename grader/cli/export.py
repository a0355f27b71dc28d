"""`grader export`."""

from pathlib import Path

import click

from grader.cli.listing import counted, echo_list
from grader.cli.options import EXISTING_FILE, EXISTING_FOLDER
from grader.submissions.platforms import PLATFORMS

NOT_UNICODE = """The gradebook is not in Unicode, so accents and other scripts may be misread.
Names that have them are left out of the upload, which goes by ids. If a name is not matched below,
or the file holds comments, save it as CSV UTF-8 and export again."""


@click.command()
@click.argument("folders", metavar="DIR...", nargs=-1, required=True, type=EXISTING_FOLDER)
@click.option("--to", "platform", required=True, type=click.Choice(sorted(PLATFORMS)))
@click.option(
    "--gradebook",
    required=True,
    type=EXISTING_FILE,
    help="The gradebook as you downloaded it. For Moodle, the grading worksheet.",
)
@click.option(
    "--column",
    "columns",
    multiple=True,
    help="The column for the grades, where that is unclear. One for each DIR.",
)
@click.option(
    "--roster",
    type=EXISTING_FILE,
    help="A CSV file with the columns student (a GitHub username or file name) and id (the LMS's).",
)
def export(
    folders: tuple[Path, ...],
    platform: str,
    gradebook: Path,
    columns: tuple[str, ...],
    roster: Path | None,
) -> None:
    """Fill in an LMS's gradebook from the results in each DIR, and pack the reports for upload."""
    from grader.gradebook.export import export_grades

    done = export_grades(folders, platform, gradebook, columns, roster)
    students = counted(len(done.book.learners), "student")
    click.echo(
        f"{PLATFORMS[platform].title} gradebook: {students}; {counted(len(folders), 'run')}."
    )
    if done.book.sheet.may_be_garbled:
        click.echo(NOT_UNICODE)
    echo_list("Not used", done.unused)
    for column in done.columns:
        entered = len(column.outcomes.pop("Entered", []))
        scale = f"out of {column.maximum:g}" if column.maximum else "unscaled (it has no maximum)"
        title, feedback = done.book.sheet.header[column.index], f"{platform}-feedback.zip"
        click.echo(f"\n{done.upload}: {entered} entered under {title!r}, {scale}.")
        click.echo(
            f"{column.out / feedback}: {len(column.reports)} of {len(column.matched)} reports."
        )
        for outcome, learners in sorted(column.outcomes.items()):
            echo_list(outcome, learners)
        echo_list("No report in the zip", column.without_report)
        echo_list("Not in the gradebook under this id and name; see --roster", column.unmatched)
        echo_list("Check before you upload", column.concerns)
