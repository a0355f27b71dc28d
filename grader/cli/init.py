"""`grader init`."""

import shlex
from importlib.util import find_spec
from pathlib import Path

import click

from grader.cli.options import FOLDER
from grader.errors import UserError

STARTER = Path(__file__).parents[1] / "starter"
NEEDS_NUMPY = "arrays"  # the last assignment in the starter's course.toml

NEXT_STEPS = """Wrote a starter course to {folder}. Try it:

    cd {quoted}
    grader verify
    grader release weather --for notebook --out handout
    grader grade weather examples/attempt.py --out results"""

WITHOUT_NUMPY = f"""
NumPy is not installed, so the course has the assignment `weather` but not `{NEEDS_NUMPY}`, which
shows a third-party package and NumPy arrays. To get both, install numpy where the grader is
installed, and run `grader init` on another folder."""


@click.command()
@click.argument("folder", metavar="DIR", type=FOLDER)
def init(folder: Path) -> None:
    """Write a small working course into DIR, to change into your own."""
    from grader.course.files import files_under
    from grader.submissions.files import write_files

    files = files_under(STARTER, STARTER)
    if not (has_numpy := find_spec("numpy") is not None):
        files = {name: files[name] for name in files if NEEDS_NUMPY not in name.split("/")}
        table = f"\n[assignments.{NEEDS_NUMPY}]".encode()
        files["course.toml"] = files["course.toml"].partition(table)[0]
    for name in map(Path, files):
        for part in (name, *name.parents):
            if (folder / part).exists() and (part == name or not (folder / part).is_dir()):
                raise UserError(f"{folder / part} is there already. Name a new or empty folder.")
    write_files(files, folder)
    click.echo(NEXT_STEPS.format(folder=folder, quoted=shlex.quote(str(folder))))
    if not has_numpy:
        click.echo(WITHOUT_NUMPY)
