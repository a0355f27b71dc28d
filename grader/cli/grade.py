"""`grader grade`."""

import shlex
import signal
import sys
from collections import Counter
from pathlib import Path
from typing import TYPE_CHECKING, Any

import click

from grader.cli.listing import counted, echo_list
from grader.cli.options import EXISTING, course_option, decisions_option, jobs_option, out_option
from grader.submissions.platforms import PLATFORMS

if TYPE_CHECKING:
    from grader.gradebook.class_run import ClassRun, Inputs

MAX_LABEL_WIDTH = 40  # one very long name must not push every score to the right


@click.command()
@click.argument("name", metavar="ASSIGNMENT")
@click.argument("paths", metavar="PATH...", nargs=-1, required=True, type=EXISTING)
@out_option(help="The folder for results. A second run into it grades only what has changed.")
@click.option(
    "--as",
    "read_as",
    type=click.Choice(["student", "class", *sorted(PLATFORMS)]),
    help="What each PATH is, where that is unclear: one student's work, a class with a file or "
    "folder for each student, or a platform's download.",
)
@decisions_option(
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

    PATH is a download from Canvas, Moodle, Blackboard or Brightspace, a folder or zip with a file
    or folder for each student, or one student's work.
    """
    from grader.course.config import load_assignment
    from grader.gradebook.class_run import grade_class

    assignment, options["sandbox"] = load_assignment(course, name), not options.pop("no_sandbox")
    try:
        run = grade_class(
            assignment, paths, out, announce=_say_what_was_read, progress=_show_progress, **options
        )
    except KeyboardInterrupt:
        click.echo("\nStopped. Finished work is kept; the same command does the rest.", err=True)
        sys.exit(128 + signal.SIGINT)

    _print_scores(run)
    echo_list("No submission", run.absent)
    echo_list("Kept from earlier runs", run.kept)
    echo_list("Out of date, so renamed; export again", list(map(str, run.retired)))
    click.echo(f"\nGraded {run.graded}, unchanged {run.unchanged}.")
    click.echo(f"Scores are in {out / 'grades.csv'}, and the class page is {out / 'index.html'}.")
    if unmarked := sum(standing.status == "unmarked" for standing in run.standings):
        command = f"grader mark {shlex.quote(str(out))}"
        click.echo(f"The final score of {counted(unmarked, 'student')} waits for: {command}")
    if any(standing.status == "grader-error" for standing in run.standings):
        click.echo("A grader-error is no fault of the student's. The next run retries.", err=True)
        sys.exit(1)


def _say_what_was_read(inputs: "Inputs") -> None:
    receipts = [submission.receipt for submission in inputs.submissions]
    parts = [
        f"{f'{PLATFORMS[name].title} download' if name else 'Named files and folders'}: "
        + counted(students, "student")
        for name, students in Counter(receipt.platform for receipt in receipts).items()
    ]
    parts += [counted(len(inputs.decisions), "decisions file"), f"times for {inputs.timed}"]
    # A platform's names have no zone, so say which one was taken.
    zones = {f"{got.submitted:%z}" for got in receipts if got.platform and got.submitted}
    click.echo("; ".join(parts) + "".join(f", read as UTC{zone}" for zone in zones) + ".")
    echo_list("Not used", inputs.unused)
    guessed = [str(sheet.path) for sheet in inputs.decisions if sheet.may_be_garbled]
    echo_list("Accents may be misread; save as CSV UTF-8", guessed)
    click.echo()


def _show_progress(done: int, total: int) -> None:
    if sys.stderr.isatty():
        click.echo(f"\rGraded {done} of {total}", nl=done == total, err=True)


def _print_scores(run: "ClassRun") -> None:
    from grader.reports.text import plain

    def shown(score: float | None) -> str:
        return "no score" if score is None else f"{score:g}"

    labels = [plain(f"{grade.student}  {grade.name}".strip()) for grade, *_ in run.standings]
    width, moved = min(max(map(len, labels)), MAX_LABEL_WIDTH), []
    for label, (grade, status, remarks, tests_score) in zip(labels, run.standings):
        score = status if grade.score is None else f"{grade.score:5g} / {grade.max_score:g}"
        score += f", with {tests_score} from the tests" * (status == "unmarked")
        click.echo(f"{label:{width}}  {score}")
        for remark in remarks:
            click.echo(f"    - {plain(remark)}")
        if (old := run.previous_scores.get(grade.student, grade.score)) != grade.score:
            moved.append(f"{grade.student}: {shown(old)} -> {shown(grade.score)}")
    echo_list("Scores that moved", moved)
