"""Running the tests on the reference, once for a class, before any student's code."""

import contextlib
import io
import time

import pytest

from grader.checking.asserts import Mismatch
from grader.checking.handles import Handle
from grader.checking.proxy import Link, number_of
from grader.checking.replay import RecordedCall
from grader.errors import UserError
from grader.judge import trusted
from grader.judge.cases import Body
from grader.judge.collection import Test
from grader.judge.suite import Suite
from grader.protocol.callee import LISTENERS
from grader.protocol.codec import kind_of
from grader.protocol.messages import Staged
from grader.protocol.wire import WIRE

PLAIN_DATA = "note that a namedtuple or the like arrives as its base, and an object as a handle"


def rehearse(suite: Suite) -> dict[str, list[RecordedCall]]:
    """Generate the examples and time each test. Returns the calls that each exercise's tests make.

    Raises `UserError` if the reference fails a test.
    """
    exercises = suite.assignment.exercises if suite.has_reference else []
    with contextlib.redirect_stdout(io.StringIO()):
        return {exercise: _rehearse(suite, exercise) for exercise in exercises}


def _rehearse(suite: Suite, exercise: str) -> list[RecordedCall]:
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

    link = Link(WIRE, send, suite.stubs)
    for test in (test for test in suite.tests if test.exercise == exercise):
        for case in (case for case in test.cases if hasattr(case.function, "hypothesis")):
            from grader.judge.properties import Property

            recorded = suite.properties[case.nodeid] = Property(
                case.function, suite.assignment.seed
            )
            _require_pass(suite, test, case, suite.reference_link, recorded.record)
        started = time.process_time()
        for case in test.cases:
            _require_pass(suite, test, case, link)
            suite.operations[case.nodeid] = link.operations
        test.reference_seconds = time.process_time() - started
    return calls


def _require_pass(
    suite: Suite, test: Test, case: pytest.Function, link: Link, body: Body | None = None
) -> None:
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
