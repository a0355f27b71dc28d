"""A result as platforms show it: a flat list of tests, plain text or Markdown."""

import re
import textwrap

from grader.reports.findings import caveat, headline, points_of
from grader.reports.terminal import advice
from grader.reports.text import plain
from grader.result import Result, Verdict

MAX_MARKDOWN = 60_000  # characters; the text of a GitHub release may have 125,000


def checks(result: Result) -> list[Verdict]:
    """The tests. A result with no score becomes one failed test, whose title gives the cause."""
    if result.score is None:
        cause = plain(" ".join([f"{headline(result)}.", *result.notes]))[:1000]
        most = result.max_score
        return [Verdict(name="", title=cause, hidden=False, passed=False, score=0, max_score=most)]
    return [
        test.model_copy(update={"title": f"{exercise.title}: {test.title}"})
        for exercise in result.exercises
        for test in exercise.tests
    ]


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
