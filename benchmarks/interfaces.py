"""`python -m benchmarks.interfaces [NAME]...`: each command's speed, beside its target."""

import os
import shutil
import statistics
import sys
import tempfile
from collections.abc import Callable, Iterator
from dataclasses import astuple, dataclass
from importlib.util import find_spec
from pathlib import Path

import click
import nbformat
from nbformat.v4 import new_code_cell, new_notebook

from benchmarks import marking, site
from benchmarks.classroom import BPE, write_class
from benchmarks.graders import (
    GRADER,
    OUR_CACHE,
    RUN_PEER,
    course_tests,
    empty_our_cache,
    grade_command,
    install_peers,
    versions,
)
from benchmarks.measure import CORES, REPO, Cost, empty_folder, measure, print_machine, print_table
from grader.cli.release import TARGETS
from grader.course.config import load_assignment, load_course
from grader.submissions.files import write_files

Rows = Iterator[tuple[str, str, str]]  # what, its figure, and its target


@dataclass(frozen=True)
class Setup:
    work: Path
    size: int
    jobs: int
    repeats: int

    def new_path(self) -> Path:
        return Path(tempfile.mkdtemp(dir=self.work)) / "files"

    def median(self, run: Callable[[], Cost]) -> Cost:
        costs = [astuple(run()) for _ in range(self.repeats)]
        return Cost(*map(statistics.median, zip(*costs)))

    def grade(self, notebooks: Path, assignment: str = BPE.name) -> Cost:
        """A first run: nothing of the course is in the cache."""

        def run() -> Cost:
            empty_our_cache()
            command = grade_command(notebooks, self.new_path(), self.jobs, assignment)
            return measure(command, env={"XDG_CACHE_HOME": str(OUR_CACHE)})

        return self.median(run)

    def graded_class(self) -> tuple[Path, Path]:
        notebooks, out = write_class(self.new_path(), self.size), self.new_path()
        measure(grade_command(notebooks, out, self.jobs))
        return notebooks, out


def ratio(first: float, second: float, unit: str = "s") -> str:
    return f"{first:.3g} {unit} against {second:.3g} {unit}: {first / second:.2f} times"


def one_notebook(setup: Setup) -> Rows:
    install_peers()
    notebook = write_class(setup.new_path(), 1, wrong=0)

    def against_peers(command: str, ours: Cost, prefix: str) -> tuple[str, str, str]:
        tests = [test for test in course_tests() if test.module.startswith(prefix)]

        def peer(name: str) -> float:
            def run() -> Cost:
                return RUN_PEER[name](notebook, setup.new_path(), 1, tests)[0]

            run()  # fills its caches
            return setup.median(run).wall

        wall, name = min((peer(name), name) for name in RUN_PEER)
        what = f"`{command}` on one notebook, against {name} with the same tests"
        return what, ratio(ours.wall, wall), "at most 0.5"

    check = setup.median(lambda: measure([GRADER, "check", BPE.name, *notebook.iterdir()]))
    yield against_peers("check", check, "visible")
    yield against_peers("grade", setup.grade(notebook), "")


def help_text(setup: Setup) -> Rows:
    ours = setup.median(lambda: measure([GRADER, "--help"]))
    bare = setup.median(lambda: measure([sys.executable, "-c", "pass"]))
    yield "`--help`, against a bare Python start", ratio(ours.wall, bare.wall), "at most 10"


def mistakes(setup: Setup) -> Rows:
    wrong, right = (
        setup.grade(write_class(setup.new_path(), setup.size, share)) for share in (1, 0)
    )
    what = f"{setup.size} notebooks, all with mistakes against none"
    yield what, ratio(wrong.wall, right.wall), "at most 2"


def scale(setup: Setup) -> Rows:
    sizes = 10 * setup.size, setup.size
    large, small = (setup.grade(write_class(setup.new_path(), size)) for size in sizes)
    what, target = f"{sizes[0]} notebooks against {sizes[1]}", "at most 1.2"
    yield f"{what}: time a notebook", ratio(large.wall / sizes[0], small.wall / sizes[1]), target
    yield f"{what}: the judge's RSS", ratio(large.main_memory, small.main_memory, "MiB"), target
    yield f"{what}: the PSS of all processes", ratio(large.memory, small.memory, "MiB"), target


def rerun(setup: Setup) -> Rows:
    notebooks, out = setup.graded_class()
    again = setup.median(lambda: measure(grade_command(notebooks, out, setup.jobs)))
    what = f"a re-run of {setup.size} unchanged notebooks, against the first run"
    yield what, ratio(again.wall, setup.grade(notebooks).wall), "under 0.1"


def handout(setup: Setup) -> Rows:
    filled = setup.grade(write_class(setup.new_path(), setup.size))
    bare = setup.grade(write_class(setup.new_path(), setup.size, bare=BPE))
    what = f"{setup.size} filled-in handouts, against their five functions alone"
    yield what, ratio(filled.wall, bare.wall), "at most 1.2"


def loops(setup: Setup) -> Rows:
    (folder := setup.new_path()).mkdir()
    source = "".join(f"def {name}(*_):\n    while True: pass\n" for name in BPE.exercise_of)
    (folder / "loops.py").write_text(source, encoding="utf-8")
    cost = measure(grade_command(folder, setup.new_path(), 1))
    yield "five functions that all loop for ever, one run", f"{cost.wall:.1f} s", "under 30 s"


def other_assignment(setup: Setup, name: str) -> Rows:
    assignment, size = load_assignment(REPO, name), max(setup.size // 5, 2)
    one = setup.grade(write_class(setup.new_path(), 1, bare=assignment), name)
    yield f"`grade {name}` on one notebook", f"{one.wall:.2f} s", ""
    cost = setup.grade(write_class(setup.new_path(), size, bare=assignment), name)
    figure = f"{cost.wall:.1f} s, {cost.cpu / size:.2f} CPU s a notebook"
    yield f"`grade {name}` on {size} notebooks", figure, ""


def verify(setup: Setup) -> Rows:
    for name in load_course(REPO):
        cost = measure([GRADER, "verify", name])
        yield f"`verify {name}`, one run", f"{cost.wall:.1f} s", ""


def release(setup: Setup) -> Rows:
    def seconds(target: str) -> float:
        command = [str(GRADER), "release", BPE.name, "--for", target, "--out"]
        return setup.median(lambda: measure([*command, setup.new_path()])).wall

    for target in TARGETS:
        can_run = target != "jupyterlite" or find_spec("jupyterlite_core")
        figure = f"{seconds(target):.2f} s" if can_run else "not run: needs the jupyterlite extra"
        yield f"`release --for {target}`", figure, ""


def export(setup: Setup) -> Rows:
    notebooks, out = setup.graded_class()
    ids = {path.stem: number for number, path in enumerate(sorted(notebooks.iterdir()), 1)}
    roster, gradebook = setup.new_path(), setup.new_path()
    rows = [f"{student},{number}" for student, number in ids.items()]
    roster.write_text("\n".join(["student,id", *rows]), encoding="utf-8")
    head = ["Student,ID,Section,bpe (1)", "Points Possible,,,100"]
    gradebook.write_text("\n".join([*head, *(f"{row},A," for row in rows)]), encoding="utf-8")
    options = ["--to=canvas", f"--gradebook={gradebook}", f"--roster={roster}"]
    cost = setup.median(lambda: measure([GRADER, "export", out, *options]))
    yield f"`export` of {setup.size} students to Canvas", f"{cost.wall:.2f} s", ""


def large_data(setup: Setup) -> Rows:
    """A notebook assignment whose one cell reads a file of 100 MB."""
    (course := setup.new_path() / "source/big").mkdir(parents=True)
    (course / "data.bin").write_bytes(os.urandom(100 * 2**20))
    cells = [
        new_code_cell("size = len(open('data.bin', 'rb').read())"),
        new_code_cell("assert size == 104857600"),
    ]
    cells[0].metadata.nbgrader = {"grade_id": "size", "solution": True}
    cells[1].metadata.nbgrader = {"grade_id": "test", "grade": True, "points": 1}
    text, root = nbformat.writes(new_notebook(cells=cells)).encode(), course.parents[1]
    files = {f"class/s{number}.ipynb": text for number in range(40)} | {
        "source/big/big.ipynb": text
    }
    write_files(files | {"course.toml": b'[assignments.big]\nsource = "source/big"'}, root)
    cost = measure(
        [GRADER, "grade", "big", root / "class", "--out", root / "out", "--course", root]
    )
    yield "40 notebooks that read 100 MB of data", f"{cost.wall:.1f} s, {cost.memory:.0f} MiB", ""


def first_load(setup: Setup) -> Rows:
    if find_spec("jupyterlite_core"):
        yield from site.first_load(setup.new_path())
    else:
        yield "the site's first load", "not run: needs the jupyterlite extra", ""


BENCHMARKS: dict[str, Callable[[Setup], Rows]] = {
    "one": one_notebook,
    "help": help_text,
    "mistakes": mistakes,
    "scale": scale,
    "rerun": rerun,
    "handout": handout,
    "loops": loops,
    "words": lambda setup: other_assignment(setup, "words"),
    "gpt2": lambda setup: other_assignment(setup, "gpt2"),
    "verify": verify,
    "release": release,
    "export": export,
    "marking": lambda setup: marking.rows(setup.new_path(), 5 * setup.size, setup.jobs),
    "figures": lambda setup: marking.figures(setup.new_path()),
    "data": large_data,
    "site": first_load,
}


@click.command()
@click.argument("names", nargs=-1, type=click.Choice(list(BENCHMARKS)))
@click.option("--size", default=200, type=click.IntRange(min=1), show_default=True)
@click.option("--jobs", default=CORES, type=click.IntRange(min=1), show_default=True)
@click.option("--repeats", default=3, type=click.IntRange(min=1), show_default=True)
def interfaces(names: tuple[str, ...], size: int, jobs: int, repeats: int) -> None:
    """Time the named interfaces, or all of them."""
    setup = Setup(empty_folder("interfaces"), size, jobs, repeats)
    # One untimed run fills the cache of bytecode.
    measure(grade_command(write_class(setup.new_path(), 1, bare=BPE), setup.new_path(), jobs))
    print_machine(versions())
    click.echo(f"\nWall time unless stated; the median of {repeats}; {jobs} jobs.")
    rows = (row for name in names or BENCHMARKS for row in BENCHMARKS[name](setup))
    print_table(["what", "measured", "target"], rows)
    shutil.rmtree(setup.work)  # the largest class takes hundreds of megabytes


if __name__ == "__main__":
    interfaces()
