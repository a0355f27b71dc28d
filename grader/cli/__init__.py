"""The `grader` command."""

import os
import sys

from grader.errors import UserError
from grader.system.environment import REPRODUCIBLE_ENV


def main() -> None:
    """Run a command. A fault in its input ends in a message and exit code 2."""
    if not REPRODUCIBLE_ENV.items() <= os.environ.items() and "--help" not in sys.argv:
        os.execve(sys.executable, sys.orig_argv, os.environ | REPRODUCIBLE_ENV)
    # Imported only now, or starting again would import them twice.
    import click

    from grader.cli.commands import grader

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
