"""`python -m benchmarks.compare`: one class, graded by this grader and its peers."""

from collections.abc import Sequence
from dataclasses import astuple
from pathlib import Path
from statistics import fmean

import click

from benchmarks.classroom import write_class
from benchmarks.graders import (
    RUN_PEER,
    Verdicts,
    course_tests,
    empty_our_cache,
    install_peers,
    run_ours,
    versions,
)
from benchmarks.measure import CORES, SAMPLE_SECONDS, Cost, empty_folder, print_machine, print_table

# Its first run finds nothing in its cache. A later one, as for late work, finds the first one's.
FIRST, LATER = OURS = "bpe-grader, first run", "bpe-grader, later run"
REPEATS = 2  # of both, on each side of a peer's run


@click.command()
@click.option("--size", default=200, type=click.IntRange(min=1), show_default=True)
@click.option("--jobs", default=CORES, type=click.IntRange(min=1), show_default=True)
@click.option(
    "--against",
    multiple=True,
    default=list(RUN_PEER),
    type=click.Choice(list(RUN_PEER), case_sensitive=False),
    help="The peer to compare with.  [default: both]",
)
def compare(size: int, jobs: int, against: Sequence[str]) -> None:
    """Grade one class with each grader, and check that their verdicts agree."""
    jobs, work = min(jobs, size), empty_folder("compare")
    install_peers()
    _grade_with_all(work / "warm-up", 1, 1, against)  # fills the caches of bytecode and Hypothesis
    costs, verdicts = _grade_with_all(work / "class", size, jobs, against)

    print_machine(versions())
    wrong = {student for (student, _), passed in verdicts[FIRST].items() if passed is False}
    click.echo(
        f"\n{size} filled-in handouts, {len(wrong)} with mistakes; {len(course_tests())} tests; "
        f"{jobs} jobs. CPU time is the whole process tree's. Memory is the peak of that tree's "
        f"PSS, sampled every {SAMPLE_SECONDS} s; per job, it is divided by {jobs}. "
        "This grader's figures are means."
    )
    header = ["grader", "wall s", "notebooks a minute", "CPU s", "CPU s a notebook"]
    header += ["peak MiB", "peak MiB a job", "CPU s elsewhere on the machine"]
    print_table(header, (_row(name, cost, size, jobs) for name, cost in costs.items()))
    fastest = min(against, key=lambda name: costs[name].wall)
    peer, ours = costs[fastest], [costs[name] for name in OURS]
    print_table(
        [f"against {fastest}", *OURS],
        [
            ["throughput", *(f"{peer.wall / cost.wall:.1f} times" for cost in ours)],
            ["notebooks per CPU second", *(f"{peer.cpu / cost.cpu:.1f} times" for cost in ours)],
            ["peak memory a job", *(f"{cost.memory / peer.memory:.2f} times" for cost in ours)],
        ],
    )
    _require_agreement(verdicts, expected=size * len(course_tests()))


def _grade_with_all(
    work: Path, size: int, jobs: int, peers: Sequence[str]
) -> tuple[dict[str, Cost], dict[str, Verdicts]]:
    """The machine's speed drifts, so our short runs go before, between and after the peers'."""
    notebooks, costs, verdicts = write_class(work / "notebooks", size), {}, {}
    ours: dict[str, list[Cost]] = {name: [] for name in OURS}

    def grade_with_ours() -> None:
        for _ in range(REPEATS):
            empty_our_cache()
            for name, runs in ours.items():
                click.echo(f"Grading {size} with {name}", err=True)
                label = f"{name} {len(runs) + 1}" if runs else name  # each must agree
                cost, verdicts[label] = run_ours(notebooks, work / label, jobs)
                runs.append(cost)

    grade_with_ours()
    for name in dict.fromkeys(peers):
        click.echo(f"Grading {size} with {name}", err=True)
        costs[name], verdicts[name] = RUN_PEER[name](notebooks, work / name, jobs, course_tests())
        grade_with_ours()
    means = {name: Cost(*map(fmean, zip(*map(astuple, runs)))) for name, runs in ours.items()}
    return means | costs, verdicts


def _row(name: str, cost: Cost, size: int, jobs: int) -> list[str]:
    times = [f"{cost.wall:.1f}", f"{60 * size / cost.wall:.0f}", f"{cost.cpu:.1f}"]
    memory = [f"{cost.memory:.0f}", f"{cost.memory / jobs:.0f}"]
    return [name, *times, f"{cost.cpu / size:.3f}", *memory, f"{cost.elsewhere:.1f}"]


def _require_agreement(verdicts: dict[str, Verdicts], expected: int) -> None:
    """A speed means nothing unless all did the same work."""
    for name, given in verdicts.items():
        if len(given) != expected:
            raise click.ClickException(f"{name} gave {len(given)} verdicts of {expected}.")
    differences = [
        f"{' '.join(key)}: " + ", ".join(f"{name} {found[key]}" for name, found in verdicts.items())
        for key in sorted(verdicts[FIRST])
        if len({verdict[key] for verdict in verdicts.values()} - {None}) > 1
    ]
    if differences:
        raise click.ClickException("\n".join(["The graders disagree on who passes:", *differences]))
    stood_in = list(verdicts[FIRST].values()).count(None)
    click.echo(
        f"\nAll agree on {expected - stood_in} verdicts. In the other {stood_in}, the "
        "reference stood in for a wrong helper, so only the peers are compared, if both ran."
    )


if __name__ == "__main__":
    compare()
