"""The `grader` command. Each subcommand imports what it needs only when it runs."""

import os
import sys

import click

from grader.cli.check import check
from grader.cli.collect import collect
from grader.cli.export import export
from grader.cli.grade import grade
from grader.cli.init import init
from grader.cli.mark import mark
from grader.cli.platform import platform
from grader.cli.release import release
from grader.cli.verify import verify
from grader.errors import UserError
from grader.system.environment import REPRODUCIBLE_ENV


@click.group(commands=[check, grade, mark, verify, release, export, init, collect, platform])
@click.version_option(package_name="bpe-grader")
def grader() -> None:
    """Check, grade and hand out notebook assignments."""


def main() -> None:
    """Run a command. A fault in its input ends in a message and exit code 2."""
    if not REPRODUCIBLE_ENV.items() <= os.environ.items() and "--help" not in sys.argv:
        os.execve(sys.executable, sys.orig_argv, os.environ | REPRODUCIBLE_ENV)
    sys.stdout.reconfigure(errors="backslashreplace")  # type: ignore[union-attr]
    # Block two modules that JupyterLab installs: nbformat spends a second importing them, unused.
    sys.modules.update(dict.fromkeys(["rfc3987_syntax", "isoduration"]))  # type: ignore[arg-type]
    try:
        grader(prog_name="grader")
    except (UserError, OSError) as error:
        from grader.reports.text import plain

        lines = f"Error: {error}".split("\n")
        click.echo("\n".join(map(plain, lines)), err=True)  # it may name a student's file
        sys.exit(2)
