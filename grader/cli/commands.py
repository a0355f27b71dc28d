"""The subcommands. Each imports what it needs only when it runs."""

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


@click.group(commands=[check, grade, mark, verify, release, export, init, collect, platform])
@click.version_option(package_name="bpe-grader")
def grader() -> None:
    """Check, grade and hand out notebook assignments."""
