"""Whether load can flip the verdict of gpt2's speed test: `python -m benchmarks.timed_margin`."""

import json
import multiprocessing
import random
import runpy
import shutil
import subprocess
import sys
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

import click

from benchmarks.measure import CORES, REPO, empty_folder, print_machine, print_table
from grader.course.config import load_assignment
from grader.course.solutions import Variant
from grader.judge.trusted import load
from grader.system.timer import TimeUp, cpu_limit

GPT2 = load_assignment(REPO, "gpt2")
REFERENCE = GPT2.solutions / "train_fast.py"
FAST = [REFERENCE, *sorted(GPT2.solutions.glob("alternatives/train_fast_*.py"))]
SLOW = sorted(GPT2.solutions.glob("too_slow/*.py"))
GIVE_UP_SECONDS = 6
HOG_SECONDS = 600  # a hog ends by itself, even if this process is killed


def hog() -> None:
    """Keep a core busy, and its caches full of something else."""
    heap = [[number] for number in range(500_000)]
    deadline = time.monotonic() + HOG_SECONDS
    while time.monotonic() < deadline:
        random.shuffle(heap)


@contextmanager
def hogs(count: int) -> Iterator[None]:
    processes = [multiprocessing.Process(target=hog, daemon=True) for _ in range(count)]
    for process in processes:
        process.start()
    try:
        yield
        if not all(process.is_alive() for process in processes):
            raise click.ClickException("The load ended before the measurements did.")
    finally:
        for process in processes:
            process.kill()
            process.join()


def seconds(trainer: Callable[..., object], corpus: tuple[object, ...]) -> float:
    """The CPU time of one call, or a lower bound if it is given up."""
    started = time.process_time()
    with suppress(TimeUp), cpu_limit(GIVE_UP_SECONDS):
        trainer(*corpus)
    return time.process_time() - started


def verdicts(copies: int) -> dict[Path, list[bool]]:
    """Whether `grader grade` gives each trainer full marks, for several copies of each."""
    folder = empty_folder("timed-margin")
    for path in FAST + SLOW:
        for copy in range(copies):
            student = folder / "class" / f"{path.stem}-{copy}"
            student.mkdir(parents=True)
            shutil.copy(GPT2.solutions / "merge.py", student)
            shutil.copy(path, student / "train_fast.py")
    out = folder / "out"
    command = ["-m", "grader", "grade", "gpt2", str(folder / "class"), "--out", str(out)]
    subprocess.run([sys.executable, *command], cwd=REPO, stdout=subprocess.DEVNULL, check=True)

    def passed(file: Path) -> bool:
        exercises = json.loads(file.read_bytes())["exercises"]
        [exercise] = [part for part in exercises if part["name"] == "train_fast"]
        return bool(exercise["score"] == exercise["max_score"])

    return {
        path: [*map(passed, out.glob(f"students/{path.stem}-*/result.json"))]
        for path in FAST + SLOW
    }


@click.command(help=__doc__)
@click.option("--copies", default=1, show_default=True, help="Gradings of each trainer per load.")
def main(copies: int) -> None:
    sys.path.insert(0, str(GPT2.hidden_tests))
    test = runpy.run_path(str(GPT2.hidden_tests / "test_train_fast.py"))
    times: dict[Path, list[float]] = {path: [] for path in FAST + SLOW}
    passes: dict[Path, list[bool]] = {path: [] for path in times}
    for count in (0, CORES):
        with hogs(count):
            for path in times:
                trainer = load(GPT2, Variant(path, "train_fast", ""))["train_fast"]
                repeats = 5 if path in FAST else 1
                times[path] += [seconds(trainer, test["LARGE"]) for _ in range(repeats)]
            for path, outcomes in verdicts(copies).items():
                passes[path] += outcomes

    def row(path: Path) -> list[str]:
        # The worst case: the reference is timed at its luckiest, or unluckiest, and the trainer
        # at the opposite.
        least, most = min(times[path]), max(times[path])
        if path in FAST:
            cost = [f"{least:.2f} to {most:.2f}", f"{most / min(times[REFERENCE]):.1f}"]
        else:
            cost = [f"at least {least:.2f}", f"at least {least / max(times[REFERENCE]):.1f}"]
        return [path.stem, *cost, f"{sum(passes[path])} of {len(passes[path])}"]

    print_machine({"allowance": f"{test['ALLOWANCE']} times the reference"})
    print_table(["trainer", "CPU seconds", "worst ratio", "passed"], map(row, times))
    if any(passes[path] != [path in FAST] * 2 * copies for path in passes):
        raise click.ClickException("A trainer got the wrong verdict.")


if __name__ == "__main__":
    main()
