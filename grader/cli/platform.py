"""`grader platform`: the entry points that platforms run, in the folder of a release."""

import importlib
import sys
from pathlib import Path

import click

from grader.cli.options import FOLDER


@click.command(hidden=True, context_settings={"allow_interspersed_args": False})
@click.argument("name", type=click.Choice(["github", "classroom50", "gradescope", "container"]))
@click.argument("folder", type=FOLDER, default=Path.cwd)
@click.argument("arguments", nargs=-1)
def platform(name: str, folder: Path, arguments: tuple[str, ...]) -> None:
    """Grade on a platform. docs/ci.md says how to set each one up.

    \b
    github                          the visible tests, in a student's repository
    classroom50 CHECKOUT            the visible tests, for Classroom 50's runner
    gradescope ROOT                 ROOT/submission into ROOT/results
    container MOUNT COPY ARGUMENTS  `grader ARGUMENTS`, on a COPY of MOUNT
    """
    sys.exit(importlib.import_module(f"grader.platforms.{name}").run(folder, *arguments))
