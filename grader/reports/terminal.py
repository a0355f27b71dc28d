"""A student's result in a terminal or a CI log. Colour only repeats what the words say."""

import os
import shutil
import sys
import textwrap
from collections.abc import Iterator

import click

from grader.reports.findings import caveat, charged_once, findings, headline, points_of
from grader.reports.text import explain, explain_clues, plain
from grader.result import ExerciseResult, Result

MAX_WIDTH = 100


def print_result(result: Result) -> None:
    """Print what the student may see. The outcome comes last, where it is seen first."""
    width = min(max(shutil.get_terminal_size().columns, 48), MAX_WIDTH)
    colour = False if os.environ.get("NO_COLOR") else None
    click.echo("\n".join(_lines(result.for_student(), width)), color=colour)


def advice(exercise: ExerciseResult) -> str:
    """What went wrong in an exercise, as the terminal says it, but without colour or indent."""
    return textwrap.dedent(click.unstyle("\n".join(_advice(exercise, MAX_WIDTH)))).strip("\n")


def _lines(result: Result, width: int) -> Iterator[str]:
    yield click.style(plain(result.title or result.assignment), bold=True)
    if result.file:
        yield plain(f"File: {result.file}")
    yield ""
    for exercise in result.tested:
        yield from _exercise(exercise, result.visible_only, width)
    for exercise in result.by_hand:
        yield f"      {plain(exercise.title)}: {points_of(exercise)}"
    if result.by_hand or (result.tested and result.tested[-1].passed):
        yield ""
    for note in result.notes:
        yield _paragraph(f"Note: {note}", width, indent=0)
    if result.notes:
        yield ""
    yield click.style(headline(result), bold=True)
    if remark := caveat(result):
        yield _paragraph(remark, width, indent=0)


def _exercise(exercise: ExerciseResult, visible_only: bool, width: int) -> Iterator[str]:
    word, colour = ("pass", "green") if exercise.passed else ("FAIL", "red")
    points = f"{points_of(exercise)}{' visible' * visible_only} points"
    yield click.style(f"{word}  {plain(exercise.title)}: {points}", fg=colour, bold=True)
    yield from _advice(exercise, width)
    if not exercise.passed:
        yield ""


def _advice(exercise: ExerciseResult, width: int) -> Iterator[str]:
    for known in exercise.hints:
        hint = " ".join(["Likely mistake:", *known.hint.split()])
        yield click.style(_paragraph(hint, width), bold=True)
    yield from (f"      {line}" for line in explain_clues(exercise.suspects, exercise.clues))
    if exercise.stand_ins:
        yield _paragraph(charged_once(exercise), width)
    for failure, (first, *others) in findings(exercise):
        yield ""
        yield click.style(_paragraph(f"Failed: {first.title}", width), fg="red")
        if failure:
            yield textwrap.indent(explain(failure, width - 8), " " * 8)
        for test in others:
            line = f"Failed{' in the same way' if failure else ''}: {test.title}"
            yield click.style(_paragraph(line, width), fg="red")


def _paragraph(text: str, width: int, indent: int = 6) -> str:
    lines = [text]  # in a log or a pipe, a sentence stays on one line, where a search finds it
    if sys.stdout.isatty():
        lines = textwrap.wrap(plain(text), width - indent, break_on_hyphens=False)
    # Escape after wrapping too, which may have moved a log command to the start of a line.
    return "\n".join(" " * indent + plain(line) for line in lines)
