"""Look for gaps in the tests: `python tests/mutants/hunt.py [ASSIGNMENT...]`, or `make mutants`.

mutmut makes small changes to each reference solution, one at a time, and plain pytest runs that
exercise's tests with the mutant as `student`. A mutant that passes them all shows a gap, unless it
is as right as the original: `<assignment>.toml` in this folder lists those, each with its reason.

Mutants run unconfined, since they are the course's own code.
"""

import contextlib
import difflib
import math
import multiprocessing
import os
import resource
import sys
import tempfile
import tomllib
from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import hypothesis
import pytest
from mutmut.mutation.file_mutation import create_mutations

from grader.checking.proxy import Link, Proxy
from grader.course.config import Assignment, load_assignment, load_course
from grader.course.solutions import Variant
from grader.course.stubs import read_stubs
from grader.errors import UserError
from grader.judge import trusted
from grader.protocol.wire import WIRE

MEMORY_BYTES = 2 * 1024**3
SLOW_IMPORTS = ["grader.judge.plain_pytest", "hypothesis", "mutmut.mutation.file_mutation"]
WARM = multiprocessing.get_context("forkserver")


def mutants(source: str) -> Iterator[tuple[str, str]]:
    """Each mutant's name, which is "line before => line after", and its source."""
    module, mutations, *_ = create_mutations("reference", source)
    for mutation in mutations:
        tree = module.deep_replace(mutation.original_node, mutation.mutated_node)
        mutant = module.code_for_node(tree)
        changes = list(difflib.ndiff(source.splitlines(), mutant.splitlines()))
        before, after = (" ".join(it[1:].strip() for it in changes if it[0] == s) for s in "-+")
        yield f"{before} => {after}", mutant


class AsStudent:
    """A pytest plugin that tests a variant, on the examples that a student would get."""

    def __init__(self, assignment: Assignment, variant: Variant) -> None:
        self.assignment, self.variant = assignment, variant

    def pytest_sessionstart(self) -> None:
        phases = [hypothesis.Phase.explicit, hypothesis.Phase.generate]
        hypothesis.settings.register_profile("no shrinking", phases=phases)
        hypothesis.settings.load_profile("no shrinking")

    def pytest_generate_tests(self, metafunc: pytest.Metafunc) -> None:
        if hypothesis.is_hypothesis_test(metafunc.function):
            hypothesis.seed(self.assignment.seed)(metafunc.function)
        if "student" in metafunc.fixturenames:  # a parameter overrides the fixture of its name
            link = Link(
                WIRE, trusted.replies(self.assignment, self.variant), read_stubs(self.assignment)
            )
            metafunc.parametrize("student", [Proxy(lambda: link)], ids=["mutant"], scope="module")


def run_tests(assignment: Assignment, variant: Variant) -> None:
    """Become a silent run of pytest, with limits that end a mutant that runs away."""
    # A student's budget for the mutant, as much for the reference, and a second for pytest.
    cpu_seconds = math.ceil(2 * assignment.limits.exercise_seconds) + 1
    resource.setrlimit(resource.RLIMIT_CPU, (cpu_seconds, cpu_seconds))
    with contextlib.suppress(ValueError):  # macOS has no such limit
        resource.setrlimit(resource.RLIMIT_AS, (MEMORY_BYTES, MEMORY_BYTES))
    os.chdir(variant.path.parent)
    folders = assignment.visible_tests, assignment.hidden_tests
    files = [str(folder / f"test_{variant.exercise}.py") for folder in folders]
    options = ["--exitfirst", "--assert=plain", "--tb=no", "-p", "no:cacheprovider"]
    options += ["--disable-plugin-autoload", "-p", "grader.judge.plugin"]
    with Path(os.devnull).open("w", encoding="utf-8") as sys.stdout:
        sys.exit(pytest.main([*files, *options], plugins=[AsStudent(assignment, variant)]))


def passes(assignment: Assignment, exercise: str, source: str) -> bool:
    """Whether this source, in place of the exercise's module, passes all of its tests."""
    with tempfile.TemporaryDirectory() as folder:
        variant = Variant(Path(folder, "mutant.py"), exercise, hint="")
        variant.path.write_text(source, encoding="utf-8")
        process = WARM.Process(target=run_tests, args=(assignment, variant))
        process.start()
        process.join()
    return process.exitcode == pytest.ExitCode.OK


def survivors(assignment: Assignment, exercise: str) -> list[str]:
    """The names of the exercise's mutants that no test catches."""
    path = assignment.solutions / f"{exercise}.py"
    source = path.read_text(encoding="utf-8")
    if not passes(assignment, exercise, source):
        raise UserError(f"{path} fails its tests, or runs out of time. Run pytest to see why.")
    with ThreadPoolExecutor(os.cpu_count()) as pool:
        runs = [
            (name, pool.submit(passes, assignment, exercise, mutant))
            for name, mutant in mutants(source)
        ]
    alive = [name for name, run in runs if run.result()]
    print(f"{assignment.name} {exercise}: {len(runs) - len(alive)} of {len(runs)} mutants caught")
    return alive


def problems(assignment: Assignment) -> Iterator[str]:
    """Each survivor that is not listed as equivalent, and each listing that is out of date."""
    path = Path(__file__).with_name(f"{assignment.name}.toml")
    equivalent = tomllib.loads(path.read_text(encoding="utf-8")) if path.exists() else {}
    for exercise in assignment.exercises:
        alive, listed = set(survivors(assignment, exercise)), set(equivalent.get(exercise, {}))
        for name in sorted(alive - listed):
            yield f"  Survived. Add a test, or a reason under [{exercise}] in {path}:\n    {name}"
        for name in sorted(listed - alive):
            yield f"  No longer a survivor. Remove it from {path}:\n    {name}"


def main(names: list[str]) -> int:
    WARM.set_forkserver_preload(SLOW_IMPORTS)
    status = 0
    try:
        for assignment in [load_assignment(None, name) for name in names or load_course(None)]:
            for problem in problems(assignment):
                print(problem)
                status = 1
    except UserError as error:
        print(error, file=sys.stderr)
        return 2
    return status


if __name__ == "__main__":
    sys.exit(main(sys.argv[1:]))
