"""`grader mark`."""

import getpass
import re
from pathlib import Path
from typing import Any

import click

from grader.cli.listing import counted
from grader.cli.options import EXISTING_FOLDER, decisions_option


def _share(_: Any, __: Any, text: str) -> tuple[int, int]:
    found = re.fullmatch(r"(\d{1,4})/(\d{1,4})", text)
    if not found or not 1 <= int(found[1]) <= int(found[2]):
        raise click.BadParameter("write it as 1/3, 2/3 or 3/3.")
    return int(found[1]), int(found[2])


@click.command()
@click.argument("out", metavar="DIR", type=EXISTING_FOLDER)
@click.option(
    "--marker",
    metavar="NAME",
    default=getpass.getuser,
    help="Your marks go to marks-NAME.csv among the decisions.  [default: your login]",
)
@click.option(
    "--share",
    metavar="K/N",
    default="1/1",
    callback=_share,
    help="Show only your share of the answers, such as 2/3 for the second of three markers.",
)
@decisions_option(help="As for `grade`.  [default: as in the run that wrote DIR]")
@click.option("--port", type=click.IntRange(0, 65535), help="The port on 127.0.0.1.")
@click.option("--no-browser", is_flag=True, help="Only print the page's address.")
@click.option(
    "--course",
    type=EXISTING_FOLDER,
    help="The course's folder.  [default: the one that holds DIR, or that graded it]",
)
def mark(
    out: Path,
    marker: str,
    share: tuple[int, int],
    decisions: tuple[Path, ...],
    port: int | None,
    no_browser: bool,
    course: Path | None,
) -> None:
    """Mark answers by hand, and settle what needs a look, for the results in DIR."""
    import asyncio

    from grader.marking.desk import Desk
    from grader.marking.server import open_in_browser, serve
    from grader.reports.text import plain

    desk = Desk(out, marker, course, decisions, share)

    def announce(address: str) -> None:
        click.echo(f"Mark at {address}")
        click.echo(f"Each change is saved to {desk.path}. Press Ctrl-C when you have finished.")
        if not no_browser:
            open_in_browser(address, out)

    asyncio.run(serve(desk, port, announce))
    standings = desk.publish()
    click.echo(f"\nThe reports, {out / 'grades.csv'} and {out / 'index.html'} have the marks.")
    waiting = [row for row in standings if row.grade.score is None]
    for status in sorted({row.status for row in waiting}):
        students = [plain(row.grade.student) for row in waiting if row.status == status]
        who = ", ".join(students)
        click.echo(f"No final score for {counted(len(students), 'student')}: {status} ({who}).")
