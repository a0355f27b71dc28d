"""`python -m benchmarks.locating words`: what students are told in a course with no catalogue.

Each file of `mistakes/` is graded as a submission, by a copy of the course that lacks that folder.
"""

import re
import shutil

import click
import nbformat

from benchmarks.measure import REPO, empty_folder
from grader.course.config import Assignment, load_assignment
from grader.course.solutions import Variant, modules, variants
from grader.judge.session import open_judge
from grader.release.bundle import write_release
from grader.release.course_copy import private_copy


def solution_cells(assignment: Assignment, mistake: Variant | None = None) -> list[str]:
    """The reference's files, with the mistake in place of one, as the cells of a notebook."""
    own_imports = re.compile(rf"(?m)^from ({'|'.join(assignment.exercises)}) import .*")
    return [
        own_imports.sub("", path.read_text("utf-8")) for _, path in modules(assignment, mistake)
    ]


def as_notebook(cells: list[str]) -> dict[str, bytes]:
    notebook = nbformat.v4.new_notebook(cells=list(map(nbformat.v4.new_code_cell, cells)))
    return {"work.ipynb": str(nbformat.writes(notebook)).encode()}


@click.command()
@click.argument("name")
def main(name: str) -> None:
    assignment, course = load_assignment(REPO, name), empty_folder("no-catalogue")
    write_release(private_copy(assignment), course)
    bare = load_assignment(course, name)
    shutil.rmtree(bare.solutions / "mistakes")
    mistakes = {mistake.name: mistake for mistake in variants(assignment, "mistakes")}
    work = [(key, as_notebook(solution_cells(assignment, mistakes[key]))) for key in mistakes]
    marked = named = 0
    with open_judge(bare) as judge:
        for result in sorted(judge.grade_all(work), key=lambda result: result.student):
            exercise = mistakes[result.student].exercise
            (told,) = (part for part in result.exercises if part.name == exercise)
            marked, named = marked + bool(told.suspects), named + bool(told.hints)
            said = [suspect.code for suspect in told.suspects] + [one.hint for one in told.hints]
            print(result.student, *said, sep="\n    ")
    print(f"Of {len(mistakes)}, a line is marked in {marked}, and {named} get a name.")


if __name__ == "__main__":
    main()
