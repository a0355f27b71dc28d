"""`grader init`."""

import shlex
from importlib.util import find_spec
from pathlib import Path

import click

from grader.cli.listing import echo_list
from grader.cli.options import EXISTING, FOLDER
from grader.errors import UserError

STARTER = Path(__file__).parents[1] / "starter"
NEEDS_NUMPY = "arrays"  # the last assignment in the starter's course.toml

NEXT_STEPS = """Wrote a starter course to {folder}. Try it:

    cd {quoted}
    grader verify
    grader release weather --for notebook --out handout
    grader grade weather examples/attempt.py --out results
    grader mark results"""

WITHOUT_NUMPY = f"""
NumPy is not installed, so the course has the assignment `weather` but not `{NEEDS_NUMPY}`, which
shows a third-party package and NumPy arrays. To get both, install numpy where the grader is
installed, and run `grader init` on another folder."""

ADOPTED = """Wrote a course to {folder}, with a copy of each notebook and its data. Next:

{install}    cd {quoted}
    grader verify
    grader grade {name} path/to/submissions --out results"""

GUESSED = """
Those packages are named after the notebooks' imports, so check each before you install it. If one
is a module of your own, or nothing needs it, take it out of `packages` in course.toml."""


@click.command()
@click.argument("folder", metavar="DIR", type=FOLDER)
@click.option(
    "--from",
    "source",
    type=EXISTING,
    help="A notebook for nbgrader or Otter, a folder of them, or a whole nbgrader course.",
)
def init(folder: Path, source: Path | None) -> None:
    """Write a course into DIR: a small one to change into your own, or one from your notebooks."""
    if source:
        _adopt(folder, source)
    else:
        _start(folder)


def _start(folder: Path) -> None:
    from grader.course.files import files_under

    files = files_under(STARTER, STARTER)
    if not (has_numpy := find_spec("numpy") is not None):
        files = {name: files[name] for name in files if NEEDS_NUMPY not in name.split("/")}
        table = f"\n[assignments.{NEEDS_NUMPY}]".encode()
        files["course.toml"] = files["course.toml"].partition(table)[0]
    _write(files, folder)
    click.echo(NEXT_STEPS.format(folder=folder, quoted=shlex.quote(str(folder))))
    if not has_numpy:
        click.echo(WITHOUT_NUMPY)


def _adopt(folder: Path, source: Path) -> None:
    from importlib.metadata import distributions

    from grader.course.notebooks.adoption import adopt

    files, tables = adopt(source)
    _write(files, folder)
    echo_list("Files", sorted(files))
    packages = {package for table in tables.values() for package in table["packages"]}
    missing = sorted(package for package in packages if not any(distributions(name=package)))
    install = f"    python -m pip install {' '.join(missing)}\n" if missing else ""
    quoted, name = shlex.quote(str(folder)), next(iter(tables))
    click.echo("\n" + ADOPTED.format(folder=folder, install=install, quoted=quoted, name=name))
    if missing:
        click.echo(GUESSED)


def _write(files: dict[str, bytes], folder: Path) -> None:
    from grader.submissions.files import write_files

    for name in map(Path, files):
        for part in (name, *name.parents):
            if (folder / part).exists() and (part == name or not (folder / part).is_dir()):
                raise UserError(f"{folder / part} is there already. Name a new or empty folder.")
    write_files(files, folder)
