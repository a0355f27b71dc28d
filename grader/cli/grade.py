"""`grader grade`."""

import signal
import sys
from pathlib import Path
from typing import TYPE_CHECKING, Any

import click

from grader.cli.listing import echo_list
from grader.cli.options import EXISTING, course_option, jobs_option, out_option

if TYPE_CHECKING:
    from grader.gradebook.class_run import ClassRun

MAX_LABEL_WIDTH = 40  # one very long name must not push every score to the right


@click.command()
@click.argument("name", metavar="ASSIGNMENT")
@click.argument("paths", metavar="PATH...", nargs=-1, required=True, type=EXISTING)
@out_option(help="The folder for results. A second run into it grades only what has changed.")
@click.option(
    "--decisions",
    multiple=True,
    type=EXISTING,
    help="A CSV file of overrides, points and extensions, or a folder of them. Repeatable.  "
    "[default: as in the last run, else decisions/ASSIGNMENT in the course]",
)
@click.option("--no-sandbox", is_flag=True, help="Grade files you trust, even if unconfined.")
@click.option("--scheduler", metavar="ADDRESS", help="Grade on the workers of this Dask cluster.")
@jobs_option
@course_option
def grade(
    name: str, paths: tuple[Path, ...], out: Path, course: Path | None, **options: Any
) -> None:
    """Grade a class with all the tests.

    PATH is a Canvas or Moodle zip, a folder with a file or folder for each student, or one
    student's file.
    """
    from grader.course.config import load_assignment
    from grader.gradebook.class_run import grade_class

    assignment, options["sandbox"] = load_assignment(course, name), not options.pop("no_sandbox")
    try:
        run = grade_class(assignment, paths, out, progress=_show_progress, **options)
    except KeyboardInterrupt:
        click.echo("\nStopped. Finished work is kept; the same command does the rest.", err=True)
        sys.exit(128 + signal.SIGINT)

    _print_scores(run)
    echo_list("No submission", run.absent)
    echo_list("Kept from earlier runs", run.kept)
    click.echo(f"\nGraded {run.graded}, unchanged {run.unchanged}.")
    click.echo(f"Scores are in {out / 'grades.csv'}, and the class page is {out / 'index.html'}.")
    if any(standing.status == "grader-error" for standing in run.standings):
        click.echo("A grader-error is no fault of the student's. The next run retries.", err=True)
        sys.exit(1)


def _show_progress(done: int, total: int) -> None:
    if sys.stderr.isatty():
        click.echo(f"\rGraded {done} of {total}", nl=done == total, err=True)


def _print_scores(run: "ClassRun") -> None:
    from grader.reports.text import plain

    def shown(score: float | None) -> str:
        return "no score" if score is None else f"{score:g}"

    labels = [plain(f"{grade.student}  {grade.name}".strip()) for grade, *_ in run.standings]
    width, moved = min(max(map(len, labels)), MAX_LABEL_WIDTH), []
    for label, (grade, status, remarks) in zip(labels, run.standings):
        score = status if grade.score is None else f"{grade.score:5g} / {grade.max_score}"
        click.echo(f"{label:{width}}  {score}")
        for remark in remarks:
            click.echo(f"    - {plain(remark)}")
        if (old := run.previous_scores.get(grade.student, grade.score)) != grade.score:
            moved.append(f"{grade.student}: {shown(old)} -> {shown(grade.score)}")
    echo_list("Scores that moved", moved)
