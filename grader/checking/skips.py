"""Showing, at a failure, the skipped statement that caused it."""

from collections.abc import Sequence

from grader.answers.needs import Needs
from grader.answers.statements import Statement
from grader.checking.records import Failure, Frame
from grader.checking.values import printable
from grader.protocol.messages import Skipped


def add_skipped_cause(
    failure: Failure,
    names: Sequence[str],
    needs: Needs,
    skipped: dict[Statement, Skipped],
    cells: Sequence[tuple[str, str]],  # the label and source of each
) -> Skipped | None:
    """Point the failure of an exercise's `names` at a skipped statement, if one explains it."""
    if not (culprit := needs.blame(names, failure.undefined, skipped)):
        return None
    # `table = pd.read_csv(...)` fails because `import pandas as pd` did. Show the import.
    for _ in skipped:
        undefined = skipped[culprit].undefined
        if not (earlier := undefined and needs.blame(names, undefined, skipped)):
            break
        culprit = earlier
    (label, source), line = cells[culprit.cell], culprit.node.lineno
    code = "".join(source.split("\n")[line - 1 : line])
    failure.skipped = Frame(label, line, printable(code, 200))
    failure.why_skipped = skipped[culprit].reason
    if failure.kind == "missing" or failure.reason == "NotImplementedError":
        failure.message = "So your answer was never defined."
    return skipped[culprit]
