"""Right functions that take the place of a student's wrong ones, so that a mistake costs once."""

import contextlib
import pickle
from collections import Counter
from collections.abc import Container, Iterator
from functools import cached_property
from typing import Any, NamedTuple

from grader.checking.replay import outcome_of
from grader.course.config import Assignment
from grader.course.solutions import variants
from grader.judge import trusted
from grader.protocol.callee import Callee
from grader.protocol.messages import Call, OtherArguments, Returned, Unsendable
from grader.protocol.plain import WireError
from grader.protocol.stops import Stop, Stopped
from grader.protocol.wire import WIRE, pack
from grader.sandbox.calls import CallServer

REMEMBERED_BYTES, ENTRY_BYTES = 4 * 2**20, 300  # in all, and what Python adds to each answer


def may_stand_in(assignment: Assignment, helper: str, exercise: str) -> bool:
    """Whether the exercise `helper` can help `exercise` without doing its work.

    A timed exercise does an earlier one's work faster, and one that uses `exercise` contains it.
    """

    def contains(outer: str) -> bool:
        return outer == exercise or any(map(contains, assignment.exercises[outer].uses))

    return not (assignment.exercises[helper].timed or contains(helper))


class Answer(NamedTuple):
    """What a stand-in is told."""

    name: str  # of the function that was called
    reply: bytes
    result: bytes = b""  # the value alone, as the student's function would return it


class RightFunctions:
    """Answers the calls of stand-ins. Right code makes the same calls, so it keeps the answers."""

    def __init__(self, assignment: Assignment) -> None:
        self.assignment = assignment
        self.start_afresh(keeps_answers=False)

    def start_afresh(self, keeps_answers: bool) -> None:
        """The code is loaded again when it is next needed, since it may keep something."""
        for loaded in ("_reference", "_alternatives"):
            vars(self).pop(loaded, None)
        if not keeps_answers:
            self._known: dict[bytes, Answer] = {}
            self._room = REMEMBERED_BYTES

    def answer(self, request: bytes, names: Container[str]) -> Answer:
        """Raises `Stopped` unless this is a call of one of these names."""
        if not (answer := self._known.get(request)):
            answer = self._work_out(request, names)
            self._room -= len(request) + len(answer.reply) + len(answer.result) + ENTRY_BYTES
            if self._room > 0:
                self._known[request] = answer
        if answer.name not in names:
            raise Stopped(Stop.GARBLED)
        return answer

    def _work_out(self, request: bytes, names: Container[str]) -> Answer:
        """The result, and the arguments if the call changed them, in a pickle for the kernel."""
        try:
            name, arguments, keywords = WIRE.decode(request)
        except (WireError, ValueError):
            raise Stopped(Stop.GARBLED) from None
        if not (isinstance(name, str) and name in names):
            raise Stopped(Stop.GARBLED)
        before = pack(arguments)
        for functions, call in self._ways_to_call(Call(name, arguments, keywords)):
            with trusted.in_data_folder(self.assignment):
                reply = Callee(WIRE, functions).answer(call)
            if not isinstance(reply, OtherArguments):
                with contextlib.suppress(Exception):  # its class is part of the solution
                    changed = arguments if pack(arguments) != before else []
                    if not isinstance(reply, Returned):
                        return Answer(name, WIRE.encode(reply), WIRE.encode(Returned(None, "")))
                    value, result = _plain(reply.value, arguments)
                    return Answer(
                        name, WIRE.encode(Returned(pickle.dumps((value, changed)), "")), result
                    )
        return Answer(name, WIRE.encode(Unsendable("no right function takes this call")))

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
    def _reference(self) -> dict[str, Any]:
        return trusted.load(self.assignment)

    @cached_property
    def _alternatives(self) -> list[dict[str, Any]]:
        files = variants(self.assignment, "alternatives")
        return [trusted.load(self.assignment, alternative) for alternative in files]


def _plain(value: object, arguments: list[Any]) -> tuple[object, bytes]:
    """Plain data as its base types, and as a reply. Any other object stays as it is."""
    try:
        reply = WIRE.encode(Returned(value, ""))
    except WireError:
        return value, WIRE.encode(Unsendable(""))
    return value if id(value) in map(id, arguments) else WIRE.decode(reply).value, reply


class StandIns:
    """Carries one attempt's requests to the student's code, and answers its calls back."""

    def __init__(
        self, right: RightFunctions, exercise: str, server: CallServer, names: set[str]
    ) -> None:
        self.right, self.server, self.names = right, server, names
        listed, homes = right.assignment.exercises[exercise].uses, right.assignment.exercise_of
        self._unlisted = {name for name in names if homes[name] not in listed}
        self.used: Counter[str] = Counter()  # on how many requests each was called
        self._passed_on: Counter[str] = Counter()  # on how many its result was the reply itself

    def did_the_work(self) -> bool:
        """Whether the student's function mostly just returned what an unlisted one gave it."""
        return any(self._passed_on[name] > self.used[name] / 2 for name in self._unlisted)

    def send(self, request: bytes) -> bytes:
        results: dict[str, bytes] = {}  # the last of each stand-in

        def stand_in(call: bytes) -> bytes:
            name, reply, result = self.right.answer(call, self.names)
            if result:
                results[name] = result
            return reply

        try:
            reply = self.server.send(request, stand_in)
        finally:
            self.used.update(results.keys())
        for name in self._unlisted & results.keys():
            with contextlib.suppress(WireError, ValueError, RecursionError):
                self._passed_on[name] += outcome_of(WIRE, results[name]) == outcome_of(WIRE, reply)
        return reply
