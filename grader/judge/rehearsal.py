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
from grader.judge.forks import in_forks
from grader.judge.suite import Suite
from grader.judge.transcripts import (
    Transcript,
    clocks_watched,
    transcribe,
    unwatched,
    variables_under,
)
from grader.protocol.callee import LISTENERS
from grader.protocol.codec import kind_of
from grader.protocol.messages import Staged
from grader.protocol.wire import WIRE

PLAIN_DATA = "note that a namedtuple or the like arrives as its base, and an object as a handle"

Key = tuple[str, int]  # a case, and the number of one of its runs
Transcripts = dict[Key, Transcript | None]


class Rerun(NamedTuple):
    """What the tests ask in another order, or a second time."""

    hashes: dict[Key, int]  # of the transcripts, apart from those of bodies that read a clock
    asked: dict[str, set[str]]  # the student's names that each case uses, if it passes


class Preparation(NamedTuple):
    """The slow part of a rehearsal, which can be kept."""

    examples: dict[str, list[bytes] | None]  # of each property, by case
    reruns: list[Rerun]  # in reverse order, and then in the usual one
    has_state: bool  # whether those changed a variable of the tests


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
    examples, reruns, has_state = cache.remember("preparation", prepare) if cache else prepare()
    for name, recorded in suite.properties.items():
        recorded.examples = examples[name]
    transcripts: Transcripts = {}
    asked: dict[str, set[str]] = {}
    with contextlib.redirect_stdout(io.StringIO()):
        exercises = suite.assignment.exercises
        calls = {name: _rehearse(suite, name, transcripts, asked) for name in exercises}
    for rerun in reruns:
        _require_nothing_kept(suite, asked, rerun.asked)
    # Tests that draw random inputs, or share state, ask other things when they are run again. Then
    # no body is skipped, since any might be the one that another depends on.
    suite.is_stateless = not has_state and all(
        rerun.asked == asked
        and all(_hash(transcripts.get(key)) == seen for key, seen in rerun.hashes.items())
        for rerun in reruns
    )
    for key, transcript in transcripts.items() if suite.is_stateless else ():
        if transcript and key in reruns[0].hashes and key[0] in suite.runner.without_set_up:
            suite.transcripts[key] = transcript
    return calls


def _require_nothing_kept(
    suite: Suite, at_first: dict[str, set[str]], later: dict[str, set[str]]
) -> None:
    """A result that a test keeps would be the reference's, and would pass for every student's."""
    for test in suite.tests:
        for name in (case.nodeid for case in test.cases):
            if kept := at_first[name] - later.get(name, at_first[name]):
                raise UserError(
                    f"{test.path}, line {test.line}: {test.name} keeps what {min(kept)} gave in an "
                    "earlier run, so it would not test each student's. Remove the cache or the "
                    "global variable. A fixture may hold the result."
                )


def _prepare_in_a_fork(suite: Suite) -> Preparation:
    """A fork leaves no trace in the tests' state, which is then the same with a kept result."""
    if not any(test.hidden for test in suite.tests):  # one student's check, which has no property
        return Preparation({}, [], has_state=True)
    ((_, outcome),) = in_forks(_prepare, [suite], 1)
    if not isinstance(outcome, Preparation):
        raise outcome or UserError(f"{suite.assignment.root}: a test or solution ended Python.")
    return outcome


def _prepare(suite: Suite) -> Preparation | UserError:
    try:
        for test in suite.tests:
            for case in test.cases:
                if recorded := suite.properties.get(case.nodeid):
                    _require_pass(suite, test, case, suite.reference_link, recorded.record)
    except UserError as error:
        return error
    examples = {name: recorded.examples for name, recorded in suite.properties.items()}
    before = variables_under(folder := suite.assignment.root / "tests")
    suite.reference_link.send = unwatched(suite.reference_link.send)
    reruns = [_rerun(suite, backwards) for backwards in (True, False)]
    return Preparation(examples, reruns, variables_under(folder) != before)


def _rerun(suite: Suite, backwards: bool) -> Rerun:
    rerun, step = Rerun({}, {}), -1 if backwards else 1
    link = Link(WIRE, unwatched(trusted.replies(suite.assignment)), suite.stubs)

    def body(case: pytest.Function, arguments: dict[str, Any]) -> None:
        for number, run in list(enumerate(suite.runs(case, arguments)))[::step]:
            with clocks_watched() if backwards else contextlib.nullcontext(None) as clocks:
                transcript = transcribe(link, run)
            if transcript and not clocks:
                rerun.hashes[case.nodeid, number] = _hash(transcript)

    for test in suite.tests[::step]:
        for case in test.cases[::step]:
            if not suite.run_case(test, case, link, partial(body, case)):
                rerun.asked[case.nodeid] = link.asked
    return rerun


def _hash(transcript: Transcript | None) -> int:
    return hash(transcript and tuple(transcript.exchanges))


def _rehearse(
    suite: Suite, exercise: str, transcripts: Transcripts, asked: dict[str, set[str]]
) -> list[RecordedCall]:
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
            calls.append(RecordedCall(request, reply, test))
            made.update(WIRE.handles(reply))
        return reply

    def body(case: pytest.Function, arguments: dict[str, Any]) -> None:
        for number, run in enumerate(suite.runs(case, arguments)):
            transcripts[case.nodeid, number] = transcribe(link, run)

    link = WatchfulLink(WIRE, send, suite.stubs)
    for test in (test for test in suite.tests if test.exercise == exercise):
        link.watch(suite.assignment.root / "tests")
        started = time.process_time()
        for case in test.cases:
            _require_pass(suite, test, case, link, partial(body, case))
            suite.operations[case.nodeid], asked[case.nodeid] = link.operations, link.asked
        test.reference_seconds = time.process_time() - started
        link.require_no_blind_check()
    return calls


def _require_pass(suite: Suite, test: Test, case: pytest.Function, link: Link, body: Body) -> None:
    if not (error := suite.run_case(test, case, link, body)):
        return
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
