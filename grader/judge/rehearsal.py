"""Running the tests on the reference, once for a class, before any student's code."""

import contextlib
import io
import time
from functools import partial
from typing import Any, NamedTuple

import pytest

from grader.checking.asserts import Mismatch
from grader.checking.handles import Handle
from grader.checking.proxy import Link, number_of
from grader.checking.replay import RecordedCall
from grader.errors import UserError
from grader.judge import trusted
from grader.judge.blind_checks import WatchfulLink
from grader.judge.cache import Cache
from grader.judge.cases import Body
from grader.judge.collection import Test
from grader.judge.footprint import Footprint, noting
from grader.judge.forks import in_forks
from grader.judge.suite import Suite
from grader.judge.transcripts import reads_a_clock, transcribe, unwatched
from grader.judge.variables import Variables
from grader.protocol.callee import LISTENERS
from grader.protocol.codec import kind_of
from grader.protocol.messages import Staged
from grader.protocol.wire import WIRE

PLAIN_DATA = "note that a namedtuple or the like arrives as its base, and an object as a handle"

Key = tuple[str, int]  # a case, and the number of one of its runs


class Preparation(NamedTuple):
    """The slow part of a rehearsal, which can be kept."""

    examples: dict[str, dict[bytes, bool] | None]  # of each property, by case
    footprints: list[Footprint]  # of a run in reverse order, and of one in the usual order after it
    may_skip: set[Key] | None  # the runs that read no clock; None if the tests have state


def rehearse(suite: Suite, cache: Cache | None = None) -> dict[str, list[RecordedCall]]:
    """Fill in the suite and time each test. Returns the calls that each exercise's tests make.

    Raises `UserError` if the reference fails a test.
    """
    if not suite.has_reference:
        return {}
    for case in (case for test in suite.tests for case in test.cases):
        if hasattr(case.function, "hypothesis"):
            from grader.judge.properties import Property

            suite.properties[case.nodeid] = Property(case.function, suite.assignment.seed)
    prepare = partial(_prepare_in_a_fork, suite)
    examples, footprints, may_skip = cache.remember("preparation", prepare) if cache else prepare()
    for name, recorded in suite.properties.items():
        recorded.examples = examples[name]
    footprint, exercises = Footprint(), suite.assignment.exercises
    with contextlib.redirect_stdout(io.StringIO()):
        calls = {name: _rehearse(suite, name, footprint) for name in exercises}
    # Tests that draw random inputs, or share state, ask other things when they are run again. Then
    # no body is skipped, since any might be the one that another depends on.
    suite.is_stateless = may_skip is not None and all(other == footprint for other in footprints)
    suite.transcripts = {
        key: transcript
        for key, transcript in suite.transcripts.items()
        if suite.is_stateless and key in (may_skip or ()) and key[0] in suite.runner.without_set_up
    }
    suite.start_afresh()
    return calls


def _prepare_in_a_fork(suite: Suite) -> Preparation:
    """A fork leaves no trace in the tests' state, which is then the same with a kept result."""
    if not any(test.hidden for test in suite.tests):  # one student's check, which has no property
        return Preparation({}, [], None)
    ((_, outcome),) = in_forks(_prepare, [suite], 1)
    if not isinstance(outcome, Preparation):
        raise outcome or UserError(f"{suite.assignment.root}: a test or solution ended Python.")
    return outcome


def _prepare(suite: Suite) -> Preparation | UserError:
    variables = Variables(suite.assignment.root / "tests")
    try:
        for test in suite.tests:
            for case in test.cases:
                if recorded := suite.properties.get(case.nodeid):
                    _require_pass(suite, test, case, suite.reference_link, recorded.record)
    except UserError as error:
        return error
    examples = {name: recorded.examples for name, recorded in suite.properties.items()}
    suite.reference_link.send = unwatched(suite.reference_link.send)
    without_clocks: set[Key] = set()
    footprints = [_rerun(suite, -1, without_clocks), _rerun(suite, 1)]
    return Preparation(examples, footprints, without_clocks if variables.are_unchanged() else None)


def _rerun(suite: Suite, step: int, without_clocks: set[Key] | None = None) -> Footprint:
    """Run the tests forwards, or backwards if `step` is -1. Watching for clocks is slow."""
    footprint, reference = Footprint(), trusted.replies(suite.assignment)
    link = Link(WIRE, reference, suite.stubs)
    suite.reference.start_afresh()

    def body(case: pytest.Function, arguments: dict[str, Any]) -> None:
        for number, run in list(enumerate(suite.runs(case, arguments)))[::step]:
            if without_clocks is None:
                run()
            elif not reads_a_clock(run):
                without_clocks.add((case.nodeid, number))

    for test in suite.tests[::step]:
        for owner, case in test.turn[::step]:
            link.send = unwatched(noting(footprint, case.nodeid, reference))
            if suite.run_case(owner, case, link, partial(body, case)):
                footprint[0] += 1  # no run that passes has this
    return footprint


def _rehearse(suite: Suite, exercise: str, footprint: Footprint) -> list[RecordedCall]:
    reference = trusted.replies(suite.assignment)
    calls: list[RecordedCall] = []
    made: set[int] = set()  # the handles in the recorded replies

    def send(request: bytes) -> bytes:
        answered, reply = link.answered, reference(request)
        if kind_of(request) is Staged:  # a replay has no test to call back, so keep its answers
            staged = WIRE.decode(request, lambda number, _: Handle(number))
            request = WIRE.encode(staged._replace(recorded=answered), number_of)
        # Nor can it repeat what a lent function does with the objects that it is given.
        if len(LISTENERS) <= 1 and made.issuperset(WIRE.handles(request)):
            calls.append(RecordedCall(request, reply, owner))
            made.update(WIRE.handles(reply))
        return reply

    def body(case: pytest.Function, arguments: dict[str, Any]) -> None:
        for number, run in enumerate(suite.runs(case, arguments)):
            if transcript := transcribe(link, run):
                suite.transcripts[case.nodeid, number] = transcript

    link = WatchfulLink(WIRE, send, suite.stubs)
    suite.reference.start_afresh()
    for test in (test for test in suite.tests if test.exercise == exercise):
        link.watch(suite.assignment.root / "tests")
        started = time.process_time()
        for owner, case in test.turn:
            link.send = noting(footprint, case.nodeid, send)
            _require_pass(suite, owner, case, link, partial(body, case))
            suite.operations[case.nodeid] = link.operations
        test.reference_seconds = time.process_time() - started
        link.require_no_blind_check()
    return calls


def _require_pass(suite: Suite, test: Test, case: pytest.Function, link: Link, body: Body) -> None:
    if not (error := suite.run_case(test, case, link, body)):
        return
    suite.end_fixtures()
    cause = f"{type(error).__name__}: {error}"
    if isinstance(error, pytest.FixtureLookupError):
        cause = f"no fixture is named {error.argname}"
    elif isinstance(error, TypeError | AttributeError):
        cause += f" ({PLAIN_DATA})"
    elif isinstance(error, Mismatch):
        left, operator, right = error.comparison or (None, None, None)
        cause = f"{left!r:.200} {operator} {right!r:.200}" if operator else "the assert"
        cause += " is false"
    raise UserError(
        f"{trusted.place_of(error, test.path, test.line)}: {test.name} fails on the reference: "
        f"{cause}. Correct the test, or {suite.assignment.solutions / test.exercise}.py."
    )
