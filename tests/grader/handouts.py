"""Running a handout's cells without Jupyter, and reading what its self-check prints."""

import contextlib
import gc
import io
import json
import re

from grader.course.solutions import modules


def code_cells(notebook):
    cells = json.loads(notebook)["cells"]
    return ["".join(cell["source"]) for cell in cells if cell["cell_type"] == "code"]


def is_stub(source):
    return "raise NotImplementedError" in source and not source.startswith("# @title")


def filled(notebook, answers):
    """The code cells, with `answers` in place of the stubs."""
    answers = iter(answers)
    return [next(answers) if is_stub(source) else source for source in code_cells(notebook)]


def cells_of(assignment, variant=None):
    """A cell for each exercise's reference, or for the variant in its place."""
    sibling_import = rf"(?m)^from ({'|'.join(assignment.exercises)}) import (\([^)]*\)|.*)"
    paths = [path for _, path in modules(assignment, variant)]
    return [re.sub(sibling_import, "", path.read_text(encoding="utf-8")) for path in paths]


# Right answers for gpt2 whose first call is slow.
SLOW_STARTERS = {
    "train": """
        right_train = train
        def train(documents, vocab_size, special_tokens):
            from statistics import mode
            return right_train(documents, mode([vocab_size]), special_tokens)
    """,
    "pretokenize": r"""
        import functools, re, sys, unicodedata
        @functools.cache
        def pattern():
            members = {"L": [], "N": [], "Z": []}
            for code in range(sys.maxunicode + 1):
                kind = unicodedata.category(chr(code))[0]
                if kind in members:
                    members[kind].append(chr(code))
            letter, number, space = map("".join, members.values())
            space += "\t-\r\x85"
            runs = f" ?[{letter}]+| ?[{number}]+| ?[^{space}{letter}{number}]+"
            return re.compile(f"'(?:[stmd]|re|ve|ll)|{runs}|[{space}]+(?![^{space}])|[{space}]+")
        def pretokenize(text):
            return pattern().findall(text)
    """,
}


@contextlib.contextmanager
def no_gc_callbacks():
    """Hypothesis leaves one behind. A call of it at the recursion limit would fail the test."""
    callbacks = gc.callbacks.copy()
    gc.callbacks.clear()
    try:
        yield
    finally:
        gc.callbacks[:0] = callbacks


class Session:
    """A notebook's globals, once its set-up cell has run."""

    def __init__(self, notebook):
        self.globals = {"__name__": "__main__"}
        self.run(code_cells(notebook)[0])

    def run(self, *sources):
        """What these cells print, without colours."""
        with contextlib.redirect_stdout(io.StringIO()) as printed, no_gc_callbacks():
            for source in sources:
                exec(source, self.globals)
        return re.sub(r"\x1b\[\d+m", "", printed.getvalue())

    def check(self, exercise):
        return self.run(f"check({exercise!r})")


def verdicts(printed):
    """Each test's title in a failed check, and whether it passed."""
    return {title: mark == "✓" for mark, title in re.findall(r"(?m)^  ([✓✗]) (.*)", printed)}


def hint(printed):
    return " ".join(printed.partition("these results match a known mistake.")[2].split())
