"""`grader verify`."""

import sys
from pathlib import Path
from typing import TYPE_CHECKING

import click

from grader.cli.options import course_option, jobs_option
from grader.errors import UserError

if TYPE_CHECKING:
    from grader.judge.proof import SolutionCheck


@click.command()
@click.argument("name", metavar="[ASSIGNMENT]", required=False)
@jobs_option
@course_option
def verify(name: str | None, jobs: int | None, course: Path | None) -> None:
    """Prove the tests against the known right and wrong solutions.

    With no ASSIGNMENT, it proves them all.
    """
    from grader.course.config import load_assignment, load_course
    from grader.judge.proof import prove
    from grader.release.notebook import handout

    problems = []
    for assignment_name in [name] if name else load_course(course):
        assignment = load_assignment(course, assignment_name)
        if assignment.source:
            from grader.judge import notebook_proof

            summary, faults = notebook_proof.prove(assignment)
            click.echo("\n".join([*summary, ""]))
            problems += faults
            continue
        checks, gaps = prove(assignment, jobs)
        try:
            handout(assignment)
        except UserError as error:
            gaps.append(f"Its notebook cannot be released. {error}")
        _print_table(assignment_name, checks)
        problems += gaps + [problem for check in checks for problem in check.problems]
    for problem in problems:
        click.echo(f"- {problem}")
    click.echo(f"Not verified: {len(problems)} to fix." if problems else "Verified.")
    sys.exit(1 if problems else 0)


def _print_table(assignment: str, checks: "list[SolutionCheck]") -> None:
    width = max(len(assignment), *(len(check.name) for check in checks))
    click.secho(f"{assignment:{width + 12}}  score  visible tests  verdict", bold=True)
    for check in checks:
        score = "-" if check.result.score is None else f"{check.result.score:.4g}"
        seen = "catch it" if check.caught_by_visible_tests else "miss it"
        seen = seen if check.kind == "mistake" else ""
        verdict = click.style("FAILED", fg="red") if check.problems else "ok"
        click.echo(f"{check.kind:12}{check.name:{width}}  {score:>5}  {seen:13}  {verdict}")
    caught = [check.caught_by_visible_tests for check in checks if check.kind == "mistake"]
    missed = caught.count(False)
    click.echo(f"The visible tests alone would miss {missed} of {len(caught)} mistakes.\n")
