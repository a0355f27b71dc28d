"""Hypothesis properties: generated once per class, replayed for each student, shrunk on failure."""

import contextlib
import functools
import pickle
from collections.abc import Callable
from typing import Any

import hypothesis
from hypothesis import HealthCheck, Phase, Verbosity, settings
from hypothesis.configuration import set_hypothesis_home_dir
from hypothesis.errors import UnsatisfiedAssumption
from hypothesis.internal.conjecture import providers
from platformdirs import user_cache_path

Arguments = dict[str, Any]

SHRINK_RUNS = 60  # of a property, after the first one that fails


class _Enough(BaseException):
    """Ends a search. Hypothesis would take an `Exception` for one more failure."""


def configure_hypothesis(quiet: bool = True) -> None:
    """Make examples depend on the seed alone: not on timing, earlier runs or the environment."""
    settings.register_profile(
        "grader",
        database=None,
        deadline=None,
        derandomize=True,
        phases=[Phase.explicit, Phase.generate, Phase.shrink],
        report_multiple_bugs=False,
        suppress_health_check=list(HealthCheck),
        verbosity=Verbosity.quiet if quiet else Verbosity.normal,
    )
    settings.load_profile("grader")
    set_hypothesis_home_dir(user_cache_path("bpe-grader"))
    # Hypothesis draws on the literals of whatever modules are loaded, and has no setting for that.
    no_constants = providers._local_constants
    providers._get_local_constants = lambda: no_constants


class Property:
    """A test with `@given`."""

    def __init__(self, test: Any, seed: int) -> None:
        self._seed = seed
        # Smallest first, and whether each is written out in the test. None if it must run live.
        self.examples: dict[bytes, bool] | None = None
        self.use(test)

    def use(self, test: Any) -> None:
        """Run this copy of the test from now on."""
        self._test = hypothesis.seed(self._seed)(test)
        self._body = test.hypothesis.inner_test

    def record(self, fixtures: Arguments) -> None:
        """Run it under Hypothesis, against the reference, and keep its examples if they replay."""
        recorded: dict[bytes, int] = {}  # the size of each

        def keep(example: Arguments) -> None:
            frozen, size = b"", len(ascii(example))  # what `repr` escapes depends on the Python
            with contextlib.suppress(Exception):  # then the replay fails, and it runs live
                frozen = pickle.dumps(example)
            self._body(**fixtures, **example)
            recorded[frozen] = size

        self._search(fixtures, keep)
        written = [*recorded][: len(getattr(self._test, "hypothesis_explicit_examples", ()))]
        by_size = sorted(recorded, key=recorded.__getitem__)
        self.examples = {example: example in written for example in by_size}
        try:
            for run in self.runs(fixtures):
                run()
        except Exception:  # it draws as it goes, as with st.data()
            self.examples = None

    def runs(self, fixtures: Arguments) -> list[Callable[[], None]]:
        """One for each recorded example, or else one for them all."""

        def replay(example: bytes) -> None:
            self._body(**fixtures, **pickle.loads(example))  # our own bytes, and a fresh copy

        def live() -> None:
            failures: list[Exception] = []
            self._find_failures(fixtures, failures.append, runs_after_failure=0)
            if failures:
                raise failures[0]

        if self.examples is None:
            return [live]
        return [functools.partial(replay, example) for example in self.examples]

    def shrink(self, fixtures: Arguments, on_failure: Callable[[Exception], None]) -> None:
        """Look for smaller failing examples. Raises `Flaky` if the code has state."""
        self._find_failures(fixtures, on_failure, SHRINK_RUNS)

    def is_written(self, run: int) -> bool:
        """Whether that run's example is written out. Hypothesis would not shrink it."""
        return bool(self.examples and [*self.examples.values()][run])

    def _find_failures(
        self, fixtures: Arguments, on_failure: Callable[[Exception], None], runs_after_failure: int
    ) -> None:
        runs_left: int | None = None

        def attempt(example: Arguments) -> None:
            nonlocal runs_left
            if runs_left is not None and (runs_left := runs_left - 1) < 0:
                raise _Enough
            try:
                self._body(**fixtures, **example)
            except UnsatisfiedAssumption:
                raise
            except Exception as error:
                on_failure(error)
                runs_left = runs_after_failure if runs_left is None else runs_left
                raise (AssertionError if runs_left else _Enough) from None

        with contextlib.suppress(_Enough, AssertionError):
            self._search(fixtures, attempt)

    def _search(self, fixtures: Arguments, visit: Callable[[Arguments], None]) -> None:
        """Have Hypothesis call `visit` with each example, in place of the test's body."""

        @functools.wraps(self._body)
        def body(**arguments: Any) -> None:
            visit({name: arguments[name] for name in arguments if name not in fixtures})

        self._test.hypothesis.inner_test = body
        try:
            self._test(**fixtures)
        finally:
            self._test.hypothesis.inner_test = self._body
