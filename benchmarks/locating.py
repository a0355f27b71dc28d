"""`python -m benchmarks.locating words`: the lines that are marked in a course with no catalogue.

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


def as_notebook(assignment: Assignment, mistake: Variant) -> bytes:
    own_imports = re.compile(rf"(?m)^from ({'|'.join(assignment.exercises)}) import .*")
    sources = [path.read_text("utf-8") for _, path in modules(assignment, mistake)]
    cells = [nbformat.v4.new_code_cell(own_imports.sub("", source)) for source in sources]
    return str(nbformat.writes(nbformat.v4.new_notebook(cells=cells))).encode()


@click.command()
@click.argument("name")
def main(name: str) -> None:
    assignment, course = load_assignment(REPO, name), empty_folder("no-catalogue")
    write_release(private_copy(assignment), course)
    bare = load_assignment(course, name)
    shutil.rmtree(bare.solutions / "mistakes")
    mistakes = {mistake.name: mistake for mistake in variants(assignment, "mistakes")}
    work = [(key, {"work.ipynb": as_notebook(assignment, mistakes[key])}) for key in mistakes]
    marked = 0
    with open_judge(bare) as judge:
        for result in sorted(judge.grade_all(work), key=lambda result: result.student):
            exercise = mistakes[result.student].exercise
            (suspects,) = (part.suspects for part in result.exercises if part.name == exercise)
            marked += bool(suspects)
            print(result.student, *(suspect.code for suspect in suspects), sep="\n    ")
    print(f"A line is marked in {marked} of {len(mistakes)}.")


if __name__ == "__main__":
    main()
