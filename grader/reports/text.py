"""Students' text, made safe to show, and a failure as lines of plain text."""

import re
import unicodedata
from itertools import zip_longest

from grader.checking.records import Failure
from grader.explaining.records import Clues, Suspect
from grader.reports.comparison import compare

LABEL_WIDTH = 13
STEPS_IN_TEXT = 10  # of a trace; a page shows more, since it can fold them away
# What a screen obeys or hides: controls, direction marks, fillers, selectors and lone surrogates.
# Tabs and newlines are left to the caller. Joiners stay, since names in some scripts need them.
_UNSEEN = re.compile(
    r"[\x00-\x08\x0b-\x1f\x7f-\x9f\xad\u034f\u061c\u115f\u1160\u17b4\u17b5\u180b-\u180f"
    r"\u200b\u200e\u200f\u2028-\u202e\u2060-\u206f\u2800\u3164\ud800-\udfff\ufe00-\ufe0f"
    r"\ufeff\uffa0\ufff9-\ufffb\U000e0000-\U000e0fff]"
)
# Of those, what no writing needs. An emoji has its selector, and Hebrew its direction marks.
_DISRUPTIVE = re.compile(r"[\x00-\x08\x0b-\x1f\x7f-\x9f\u202a-\u202e\u2066-\u2069\ud800-\udfff]")
# A CI runner obeys a line that starts with "::", or that holds "##[" or "##vso[" anywhere.
_LOG_COMMAND = re.compile(r"(?<=^:):|(?<=\s:):(?![-\d])|(?<=#)#(?=\w*\[)")


def visible(text: str) -> str:
    """Text with its unseen characters written as Python escapes. Lines and tabs stay."""
    return _UNSEEN.sub(lambda found: ascii(found[0])[1:-1], text)


def readable(text: str) -> str:
    """A comment, a name or an essay: as `visible`, but what belongs to its writing stays."""
    return _DISRUPTIVE.sub(lambda found: ascii(found[0])[1:-1], text.replace("\r\n", "\n"))


def plain(text: str) -> str:
    """Text as one line that no terminal or CI log takes for a command."""
    line = visible(text).replace("\n", r"\n").replace("\t", r"\t")
    return _LOG_COMMAND.sub(lambda found: rf"\x{ord(found[0]):02x}", line)


def explain(failure: Failure, width: int = 88) -> str:
    """A failure in lines. Values are cut to about `width`, with the first difference marked."""
    lines = []
    if skipped := failure.skipped:
        lines += [f"Skipped in {skipped.where}, line {skipped.line}:  {skipped.code.strip()}"]
        lines += [failure.why_skipped]
    rows = compare(failure, width - LABEL_WIDTH)
    for row, below in zip_longest(rows, rows[1:]):
        start = plain(f"{row.label:<{LABEL_WIDTH}}{row.before}")
        lines.append(start + (row.marked or "") + row.after)
        # Two values that are alike up to the mark share one pointer.
        alike = below and below.before.removesuffix(", ") == row.before.removesuffix(", ")
        shared = below and below.marked is not None and alike
        if row.marked is not None and not shared:
            lines.append(" " * _columns(start) + "^ first difference")
    lines += failure.message.splitlines()
    for frame in failure.trace:
        lines.append(f"In {frame.where}, line {frame.line}:  {frame.code.strip()}")
    return "\n".join(map(plain, lines))


def explain_clues(suspects: list[Suspect], clues: Clues | None) -> list[str]:
    """The suspect lines in their context, the pattern and the start of the trace."""
    if not clues:
        return []
    lines = []
    for suspect, excerpt in zip(suspects, clues.excerpts):
        place = f" of {suspect.cell}" if suspect.cell else ""
        lines.append(f"Look at line {suspect.line}{place}. {excerpt.advice}")
        for number, code in enumerate(excerpt.lines, excerpt.first_line):
            lines.append(f"{'>' * (number == suspect.line):>2} {number:3} | {code.expandtabs(4)}")
    lines += [clues.pattern] if clues.pattern else []
    lines += [f"Your variables during {clues.traced_call}:"] if clues.steps else []
    lines += [f"   line {step.line:<3} {step.changes}" for step in clues.steps[:STEPS_IN_TEXT]]
    lines += ["   …"] if clues.steps[STEPS_IN_TEXT:] else []
    return list(map(plain, lines))


def _columns(text: str) -> int:
    """How wide `text` is in a terminal: accents take no column, and Chinese characters two."""
    spacing = (char for char in text if unicodedata.category(char) not in ("Mn", "Me", "Cf"))
    return sum(2 if unicodedata.east_asian_width(char) in "WF" else 1 for char in spacing)
