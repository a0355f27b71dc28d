"""A result as platforms show it: a flat list of tests, plain text or Markdown."""

import re
import textwrap
from typing import NamedTuple

from grader.reports.findings import caveat, charged_once, findings, headline, points_of
from grader.reports.text import explain, explain_clues, plain
from grader.result import ExerciseResult, Result

MAX_MARKDOWN = 60_000  # characters; the text of a GitHub release may have 125,000


class Check(NamedTuple):
    """A test, as a platform lists it."""

    name: str
    passed: bool
    score: float
    max_score: float


def checks(result: Result) -> list[Check]:
    """The tests. A result with no score becomes one failed test, whose name gives the cause."""
    if result.score is None:
        cause = plain(" ".join([f"{headline(result)}.", *result.notes]))[:1000]
        return [Check(cause, False, 0, result.max_score)]
    return [
        Check(f"{exercise.title}: {test.title}", test.passed, test.score, test.max_score)
        for exercise in result.exercises
        for test in exercise.tests
    ]


def advice(exercise: ExerciseResult) -> str:
    """What went wrong in an exercise, as plain text."""
    parts = [f"Likely mistake: {known.hint}" for known in exercise.hints]
    parts += filter(None, ["\n".join(explain_clues(exercise.suspects, exercise.clues))])
    parts += [charged_once(exercise)] if exercise.stand_ins else []
    for failure, tests in findings(exercise):
        lines = [f"Failed: {test.title}" for test in tests]
        lines += [textwrap.indent(explain(failure), "  ")] if failure else []
        parts.append("\n".join(lines))
    return "\n\n".join(parts)


def remarks(result: Result) -> str:
    """Which file was graded, and what was noticed on the way."""
    return "\n".join(map(plain, [f"File: {result.file}"] * bool(result.file) + result.notes))


def markdown(result: Result) -> str:
    """The result as a page. Students' text is only ever in code blocks."""
    blocks = [f"## {headline(result)}", caveat(result), _code(remarks(result))]
    for exercise in result.exercises:
        verdict = "✍️" if exercise.by_hand else "✅" if exercise.passed else "❌"
        title = re.sub(r"[\\*_\[\]<&]", r"\\\g<0>", exercise.title)
        blocks.append(f"### {verdict} {title}: {points_of(exercise)}")
        blocks.append(_code(advice(exercise)))
    return "\n\n".join(filter(None, blocks))[:MAX_MARKDOWN] + "\n"


def _code(text: str) -> str:
    return textwrap.indent(text, "    ")  # unlike a fence, an indent cannot be closed from inside
