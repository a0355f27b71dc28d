"""Options and kinds of path that several commands share."""

from functools import partial
from pathlib import Path

import click

EXISTING = click.Path(exists=True, path_type=Path)
EXISTING_FILE = click.Path(exists=True, dir_okay=False, path_type=Path)
EXISTING_FOLDER = click.Path(exists=True, file_okay=False, path_type=Path)
FOLDER = click.Path(file_okay=False, path_type=Path)

out_option = partial(click.option, "--out", required=True, type=FOLDER)
decisions_option = partial(click.option, "--decisions", multiple=True, type=EXISTING)
course_option = click.option(
    "--course",
    type=EXISTING_FOLDER,
    help="The folder with course.toml.  [default: the nearest at or above this one]",
)
jobs_option = click.option(
    "--jobs", type=click.IntRange(min=1), help="How many to grade at once.  [default: one per core]"
)
