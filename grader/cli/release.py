"""`grader release`."""

import importlib
from pathlib import Path

import click

from grader.cli.options import course_option, out_option

TARGETS = ["notebook", "jupyterlite", "github", "classroom50", "gradescope"]
FLAG_TARGETS = {"modules": "github", "cdn": "jupyterlite"}


@click.command()
@click.argument("assignment")
@click.option("--for", "target", type=click.Choice(TARGETS), required=True, help="What to make.")
@out_option(help="The folder to write it into.")
@click.option("--modules", is_flag=True, help="For github: .py files in place of the notebook.")
@click.option(
    "--cdn",
    is_flag=True,
    help="For jupyterlite: load Python from Pyodide's CDN. The site is smaller and needs no npm.",
)
@course_option
def release(assignment: str, target: str, out: Path, course: Path | None, **flags: bool) -> None:
    """Make what gets handed out, or uploaded to a platform.

    \b
    notebook     one file for Jupyter, VS Code or Colab
    jupyterlite  a static site that runs the notebook in the browser
    github       a template repository that runs the visible tests on each push
    classroom50  an autograder for Classroom 50
    gradescope   an autograder for Gradescope
    """
    from grader.course.config import load_assignment

    chosen = {flag: True for flag, given in flags.items() if given}
    for flag in chosen:
        if FLAG_TARGETS[flag] != target:
            raise click.UsageError(f"--{flag} goes only with --for {FLAG_TARGETS[flag]}.")
    builder = importlib.import_module(f"grader.release.{target}")
    click.echo(builder.build(load_assignment(course, assignment), out, **chosen))
