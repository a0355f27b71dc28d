"""A cell's outputs: their kinds and their limits."""

from typing import Any

Bundle = dict[str, Any]  # one output in several forms, each under its MIME type

NOTE = "text/x-note"  # the grader's own words, such as why a statement was skipped
PICTURES = ("image/png", "image/jpeg", "image/gif", "image/svg+xml")
KINDS = (*PICTURES, "text/latex", "text/markdown", "text/html", "text/plain", NOTE)

MOST_PRINTED, MOST_IN_A_CELL, MOST_IN_ONE = 20_000, 100, 2**20
MOST_FIGURES, MOST_BYTES = 40, 4 * 2**20  # for the answers, and as many again for the other cells
LEFT_OUT = "Some of this cell's output is left out: it is over a limit, or could not be drawn."


def richest(bundle: Bundle) -> tuple[str, str | bytes] | None:
    """The best form that can be shown without scripts: for a DataFrame, its HTML."""
    for kind in KINDS:
        if isinstance(content := bundle.get(kind), str | bytes) and content:
            needs_script = kind == "text/html" and "<script" in str(content)
            if not needs_script or "<table" in str(content):
                return kind, content
    return None
