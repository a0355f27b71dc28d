"""`grader platform`: the entry points that platforms run, in the folder of a release."""

import sys
from pathlib import Path

import click

from grader.cli.options import FOLDER


@click.group(hidden=True)
def platform() -> None:
    """Grade on a platform. docs/ci.md says how to set each one up."""


@platform.command()
def github() -> None:
    """Run the visible tests in a student's repository, for Classroom's reporter."""
    from grader.platforms import github

    github.run(Path.cwd())


@platform.command()
@click.argument("checkout", type=FOLDER)
def classroom50(checkout: Path) -> None:
    """Run the visible tests on CHECKOUT, for Classroom 50's runner."""
    from grader.platforms import classroom50

    classroom50.run(checkout)


@platform.command()
@click.argument("root", type=FOLDER)
def gradescope(root: Path) -> None:
    """Grade ROOT/submission into ROOT/results, for Gradescope."""
    from grader.platforms import gradescope

    gradescope.run(root)


@platform.command(context_settings={"allow_interspersed_args": False})
@click.argument("mount", type=FOLDER)
@click.argument("copy", type=FOLDER)
@click.argument("arguments", nargs=-1)
def container(mount: Path, copy: Path, arguments: tuple[str, ...]) -> None:
    """Run `grader ARGUMENTS` on a COPY of MOUNT, and bring back what it writes."""
    from grader.platforms import container

    sys.exit(container.run(mount, copy, arguments))
