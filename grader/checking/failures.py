"""From a test's exception to what the student is told: the call, its result, what was expected."""

import contextlib
import itertools
from collections.abc import Callable
from dataclasses import dataclass
from typing import Any, TypeVar

from grader.answers.scripts import SCRIPT_TYPE
from grader.checking.asserts import Mismatch
from grader.checking.notation import write_call
from grader.checking.proxy import Exchange, Link, Missing
from grader.checking.records import Failure, Frame, Value
from grader.checking.values import first_difference, printable, write_value
from grader.protocol.callee import MOST_FRAMES
from grader.protocol.messages import ArgumentsAfter, Call, Raised, Returned
from grader.protocol.stops import Stop, Stopped
from grader.system.timer import TimeUp

Describe = Callable[[str, tuple[Any, ...], Any], str | None]
Words = TypeVar("Words")

LONGEST = 2000  # characters kept of one value
MOST_TYPED = 20  # lines of input that are shown


@dataclass
class Explainer:
    """Explains the failures of tests that reach the student's code through `link`."""

    link: Link
    describe: Describe | None  # the course's own way to show a value
    time_limit: Callable[[], contextlib.AbstractContextManager[None]] = contextlib.nullcontext

    def explain(self, error: BaseException) -> Failure:
        """The failure, with nothing of the test's source in it."""
        link = self.link
        if isinstance(error, Missing):
            return Failure("missing", str(error), error.reason, undefined=error.undefined)
        if isinstance(error, Stopped) and error.reason is Stop.LOST:
            return Failure("wrong", f"No answer: {error}.", error.reason.name)
        if not link.recent:
            return Failure("wrong", self._message(error))
        # A test may make several calls before it asserts something about the first.
        comparison = error.comparison if isinstance(error, Mismatch) else ()
        subjects = {id(error), *map(id, comparison[:1])}
        about = [exchange for exchange in link.recent if id(exchange.outcome) in subjects]
        exchange = (about or link.recent)[-1]
        call = printable(self._try(write_call, link, exchange.request) or "a method call", LONGEST)
        if typed := exchange.typed:
            call += printable(f"  # with the input {self._text(typed[:MOST_TYPED])[1:-1]}", LONGEST)
        reply = self._try(link.decode, exchange.reply)
        trace = frames_of(getattr(reply, "trace", []))
        if isinstance(error, Stopped | TimeUp):
            stop = error if isinstance(error, Stopped) else Stopped(Stop.TOO_SLOW)
            advice = " It may loop for ever, or be too slow." * (stop.reason is Stop.TOO_SLOW)
            return Failure(
                "stopped", f"No answer: {stop}.{advice}", stop.reason.name, call, trace=trace
            )
        if isinstance(reply, Raised) and exchange.outcome is error:
            unwritten = "not written yet" if isinstance(error, NotImplementedError) else ""
            message = f"{type(error).__name__}: {str(error) or unwritten}".removesuffix(": ")
            reason, undefined = printable(reply.built_in, 80), printable(reply.undefined, 80)
            return Failure("raised", message, reason, call, trace=trace, undefined=undefined)
        failure = Failure("wrong", self._message(error), call=call)
        if isinstance(reply, Returned):
            self._add_values(failure, exchange, reply, comparison)
            if isinstance(error, TypeError) and link.codec.handles(exchange.reply):
                failure.message = "The test needs plain data here, such as a number or a list."
        return failure

    def _add_values(
        self, failure: Failure, exchange: Exchange, reply: Returned, comparison: Any
    ) -> None:
        request = self.link.decode(exchange.request)
        returned = reply.value
        # What only prints or writes files has no result to show.
        is_for_effect = reply.type_name == SCRIPT_TYPE or (reply.effects and returned is None)
        is_compared = any(side is returned for side in comparison)
        has_result = not isinstance(request, ArgumentsAfter) and (is_compared or not is_for_effect)

        def result(value: Any, *other: Any) -> Value:
            shown = self._value(value, *other)
            if self.describe and type(request) is Call and isinstance(request.target, str):
                words = self._try(self.describe, request.target, tuple(request.arguments), value)
                shown.described = printable(words, LONGEST) if isinstance(words, str) else None
            return shown

        if comparison and comparison[1] in ("==", "is", "≈"):
            got, _, expected = comparison[::-1] if comparison[2] is exchange.outcome else comparison
            # The test may have compared the result as it came, or only made a list of it.
            as_compared = (
                list(returned) if (type(returned), type(got)) == (tuple, list) else returned
            )
            if has_result and self._text(got) == self._text(as_compared):
                failure.returned, failure.expected = result(got, expected), result(expected, got)
            else:
                failure.compared = self._value(got, expected)
                failure.expected = self._value(expected, got)
            failure.expected.text += " (or very nearly)" * (comparison[1] == "≈")
        elif comparison and not failure.message:  # the author's words are better than an operator
            left, operator, right = comparison
            bound = f"{operator} {self._text(right)}"
            if operator in ("in", "not in") and right is exchange.outcome:
                bound = f"something {'with' if operator == 'in' else 'without'} {self._text(left)}"
            failure.expected = Value(printable(bound, LONGEST))
        if has_result and not failure.returned:
            failure.returned = result(returned)
        if returned is None and type(request) is Call and has_result:
            failure.message = "It returned None. Is a return statement missing?"

    def _value(self, value: Any, *other: Any) -> Value:
        """A value, cut so that its first difference from the `other`, if given, stays in view."""
        text = self._text(value)
        if not other or not (span := self._try(first_difference, value, *other)):
            return Value(printable(text, LONGEST))
        start, end = span
        skip = max(start - LONGEST // 2, 0)
        before = printable("…" * bool(skip) + text[skip:start], LONGEST)
        marked = printable(text[start:end], LONGEST - len(before))
        after = printable(text[end:], max(LONGEST - len(before + marked), 0))
        return Value(before + marked + after, mark=(len(before), len(before + marked)))

    def _message(self, error: BaseException) -> str:
        text = self._try(str, error) or ""
        if isinstance(error, AssertionError):
            return printable(text.strip(), 1000)
        problem = f"it has no [{text}]" if type(error) is KeyError else text
        return printable(f"The test could not use this result: {problem}.", 300) + (
            "\nDoes it have all the parts, and the types, that the exercise asks for?"
        )

    def _text(self, value: object) -> str:
        return self._try(write_value, value) or "<too large to show>"

    def _try(self, function: Callable[..., Words], *arguments: object) -> Words | None:
        """A student's value may break, or stall, whatever tries to put it in words."""
        with contextlib.suppress(Exception, TimeUp, Stopped), self.time_limit():
            return function(*arguments)
        return None


def frames_of(trace: list[Any]) -> list[Frame]:
    """The frames in a reply's trace, which may hold anything."""
    frames = []
    for entry in trace[-MOST_FRAMES:]:
        match entry:
            case [str(where), int(line), str(code)] if 0 <= line < 10**9:
                frames.append(Frame(printable(where, 80), line, printable(code, 200)))
    # Before Python 3.12, a comprehension has a frame of its own, on the same line.
    return [frame for frame, _ in itertools.groupby(frames)]
