"""Right functions that take the place of a student's wrong ones, so that a mistake costs once."""

import contextlib
import pickle
from collections import Counter
from collections.abc import Iterator
from functools import cached_property
from typing import Any

from grader.checking.replay import outcome_of
from grader.course.config import Assignment
from grader.course.solutions import variants
from grader.judge import trusted
from grader.protocol.callee import Callee
from grader.protocol.messages import Call, OtherArguments, Returned, Unsendable
from grader.protocol.plain import WireError
from grader.protocol.stops import Stop, Stopped
from grader.protocol.wire import WIRE, pack, unpack
from grader.sandbox.calls import CallServer


def may_stand_in(assignment: Assignment, helper: str, exercise: str) -> bool:
    """Whether the exercise `helper` can help `exercise` without doing its work.

    A timed exercise does an earlier one's work faster, and one that uses `exercise` contains it.
    """

    def contains(outer: str) -> bool:
        return outer == exercise or any(map(contains, assignment.exercises[outer].uses))

    return not (assignment.exercises[helper].timed or contains(helper))


class StandIns:
    """Carries one attempt's requests to the student's code, and answers its calls back."""

    def __init__(
        self, assignment: Assignment, exercise: str, server: CallServer, names: set[str]
    ) -> None:
        self.assignment, self.server, self.names = assignment, server, names
        listed = assignment.exercises[exercise].uses
        self._unlisted = {name for name in names if assignment.exercise_of[name] not in listed}
        self.used: Counter[str] = Counter()  # on how many requests each was called
        self._passed_on: Counter[str] = Counter()  # on how many its result was the reply itself
        self._results: dict[str, object] = {}  # during the current request
        self._reference = trusted.load(assignment) if names else {}

    def did_the_work(self) -> bool:
        """Whether the student's function mostly just returned what an unlisted one gave it."""
        return any(self._passed_on[name] > self.used[name] / 2 for name in self._unlisted)

    def send(self, request: bytes) -> bytes:
        self._results = {}
        try:
            reply = self.server.send(request, self._answer)
        finally:
            self.used.update(self._results.keys())
        with contextlib.suppress(WireError, ValueError, RecursionError):
            for name in filter(self._unlisted.__contains__, self._results):
                as_reply = WIRE.encode(Returned(self._results[name], ""))
                self._passed_on[name] += outcome_of(WIRE, as_reply) == outcome_of(WIRE, reply)
        return reply

    def _answer(self, request: bytes) -> bytes:
        """The result, and the arguments if the call changed them, in a pickle for the kernel."""
        try:
            name, arguments, keywords = WIRE.decode(request)
        except WireError:
            raise Stopped(Stop.GARBLED) from None
        if not (isinstance(name, str) and name in self.names):
            raise Stopped(Stop.GARBLED)
        before = pack(arguments)
        for functions, call in self._ways_to_call(Call(name, arguments, keywords)):
            with trusted.in_data_folder(self.assignment):
                reply = Callee(WIRE, functions).answer(call)
            if not isinstance(reply, OtherArguments):
                result = reply.value if isinstance(reply, Returned) else None
                with contextlib.suppress(Exception):  # its class is part of the solution
                    changed = arguments if pack(arguments) != before else []
                    if isinstance(reply, Returned):
                        reply = Returned(pickle.dumps((_plain(result, arguments), changed)), "")
                    self._results[name] = result
                    return WIRE.encode(reply)
        return WIRE.encode(Unsendable("no right function takes this call"))

    def _ways_to_call(self, call: Call) -> Iterator[tuple[dict[str, Any], Call]]:
        """The student's function may have more parameters than the reference."""
        yield self._reference, call
        arguments = list(call.arguments)
        while arguments and isinstance(arguments[-1], bool | None):  # such as `verbose`
            del arguments[-1]
            yield self._reference, Call(call.target, list(arguments), {})
        for alternative in self._alternatives:
            yield alternative, call

    @cached_property
    def _alternatives(self) -> list[dict[str, Any]]:
        files = variants(self.assignment, "alternatives")
        return [trusted.load(self.assignment, alternative) for alternative in files]


def _plain(result: object, arguments: list[Any]) -> object:
    """Plain data as its base types. A library's object, such as a DataFrame, stays as it is."""
    with contextlib.suppress(WireError):
        return result if id(result) in map(id, arguments) else unpack(pack(result))
    return result
