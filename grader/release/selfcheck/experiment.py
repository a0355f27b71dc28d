"""One run of a lesson's experiment: showing that it is at work, and saying why it failed."""

import builtins
import sys
import time
from collections.abc import Callable, Iterator

from grader.checking.failures import Explainer
from grader.checking.proxy import Link, Missing
from grader.protocol.stops import Stop, Stopped
from grader.release.selfcheck.guard import Guard
from grader.release.selfcheck.visible import report_of
from grader.reports.text import plain

FAILURES = (Exception, SystemExit, Missing, Stopped)
RECURSION_LIMIT = 4000  # a right answer may recurse once for each item of a lesson's input
_TOO_MUCH = "It may be right, and this input too large for it: try a smaller one."
_RAISED = "Either this input breaks the exercise's rules, or the visible tests miss a bug."


class NotReady(Exception):
    """An experiment needs an exercise that does not pass yet."""


class Experiment:
    def __init__(self) -> None:
        self.ready: set[str] = set()  # the exercises that have passed during this run
        self.last_call: tuple[str, Link, Guard] | None = None  # of a function of the student's
        self._screen, self._started, self._seconds_shown = sys.stdout, time.monotonic(), 0

    def run(self, function: Callable[[], object]) -> object:
        limit = sys.getrecursionlimit()
        sys.setrecursionlimit(max(limit, RECURSION_LIMIT))
        try:
            return function()
        finally:
            sys.setrecursionlimit(limit)
            if self._seconds_shown:
                self._overwrite_line("")

    def show_progress(self) -> None:
        seconds = int(time.monotonic() - self._started)
        if seconds > self._seconds_shown and hasattr(builtins, "display"):  # only in a notebook
            self._seconds_shown = seconds
            self._overwrite_line(f"Running your code… {seconds} s")

    def _overwrite_line(self, text: str) -> None:
        print(f"{text:<30}\r", end="", file=self._screen, flush=True)

    def explanation(self, error: BaseException) -> Iterator[str]:
        """A headline, then the details. Only what the student's code did is put down to it."""
        if self.last_call:
            name, link, guard = self.last_call
            failure = Explainer(link, None).explain(error)
            if failure.kind != "wrong":
                is_too_much = failure.reason in (Stop.TOO_SLOW.name, "RecursionError")
                yield f"The experiment stopped in your `{name}`."
                yield from report_of(failure, guard, guard.printed)
                yield _TOO_MUCH if is_too_much else _RAISED
                return
        if type(error) is ValueError:  # how an experiment refuses its input
            yield plain(str(error))
        else:
            yield plain(f"The experiment failed with {type(error).__name__}: {error}")
            yield "Look at its arguments. If they are right, look at what your functions return."
