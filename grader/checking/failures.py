"""From a test's exception to what the student is told: the call, its result, what was expected."""

import contextlib
import itertools
from collections.abc import Callable
from typing import Any

import pytest

from grader.checking.notation import write_call, write_value
from grader.checking.proxy import Exchange, Link, Missing
from grader.result import Failure, Frame, Value, printable
from grader.sandbox.process import TOO_SLOW, Stopped
from grader.system.timer import TimeUp, cpu_limit

Describe = Callable[[str, tuple[Any, ...], Any], str | None]
Comparison = tuple[str, Any, Any]  # a failed assert's operator, left side and right side

LONGEST = 2000  # characters kept of one value


def explain(
    error: BaseException, comparison: Comparison | None, link: Link, describe: Describe | None
) -> Failure:
    """The failure, with nothing of the test's source in it."""
    if isinstance(error, Missing):
        return Failure(kind="missing", message=str(error))
    if not link.recent:
        return Failure(kind="wrong", message=_message(error))
    # A test may make several calls before it asserts something of the first.
    subjects = [error, *(comparison or ())[1:2]]
    about = [it for it in link.recent if any(it.outcome is subject for subject in subjects)]
    exchange = (about or link.recent)[-1]
    call = printable(_attempt(write_call, link, exchange.request) or "a method call", LONGEST)
    if isinstance(error, Stopped | TimeUp):
        reason = str(error) or TOO_SLOW
        advice = " It may loop for ever, or be too slow." if reason == TOO_SLOW else ""
        return Failure(kind="stopped", call=call, message=f"No answer: {reason}.{advice}")
    if isinstance(exchange.outcome, Exception) and exchange.outcome is error:
        unwritten = "not written yet" if isinstance(error, NotImplementedError) else ""
        message = f"{type(error).__name__}: {str(error) or unwritten}".removesuffix(": ")
        trace = _frames(link.decode(exchange.reply)[-1])
        return Failure(kind="raised", call=call, message=message, trace=trace)
    failure = Failure(kind="wrong", call=call, message=_message(error))
    if not isinstance(exchange.outcome, Exception):
        _add_values(failure, exchange, comparison, link, describe)
    if exchange.outcome is None and link.decode(exchange.request)[0] == "call":
        failure.message = "It returned None. Is a return statement missing?"
    return failure


def _add_values(
    failure: Failure,
    exchange: Exchange,
    comparison: Comparison | None,
    link: Link,
    describe: Describe | None,
) -> None:
    action, target, arguments, _ = link.decode(exchange.request)
    returned = link.decode(exchange.reply)[1]

    def shown(value: Any, text: str | None = None, *, is_result: bool = True) -> Value:
        described = None
        if describe and is_result and action == "call" and isinstance(target, str):
            described = _attempt(describe, target, tuple(arguments), value)
        described = printable(described, LONGEST) if isinstance(described, str) else None
        return Value(text=printable(text or _text(value), LONGEST), described=described)

    if action != "arguments_after":
        failure.returned = shown(returned)
    if not comparison:
        return
    operator, got, expected = comparison
    if operator not in ("==", "is"):
        if not failure.message:  # the author's words are better than an operator
            failure.expected = Value(text=printable(f"{operator} {_text(expected)}", LONGEST))
        return
    if expected is exchange.outcome:
        got, expected = expected, got
    is_result = action != "arguments_after" and _alike(got, returned)
    got_text, expected_text = _text(got), _text(expected)
    if isinstance(got, dict) and isinstance(expected, dict) and len(got_text) > LONGEST:
        # Dicts are equal in any order, so order must not decide which part is kept.
        got_text = _text({key: got[key] for key in expected if key in got} | got)
    got_text, expected_text = _around_difference(got_text, expected_text)
    if is_result:
        failure.returned = shown(got, got_text)
    else:
        failure.compared = shown(got, got_text, is_result=False)
    failure.expected = shown(expected, expected_text, is_result=is_result)


def _alike(got: Any, returned: Any) -> bool:
    """Whether the test compared the result as it came, or only made a list of it."""
    if isinstance(got, list) and isinstance(returned, tuple):
        returned = list(returned)
    return _text(got) == _text(returned)


def _around_difference(first: str, second: str) -> tuple[str, str]:
    """Drop most of a long common start, so that the difference survives the cut."""
    differences = (index for index, (a, b) in enumerate(zip(first, second)) if a != b)
    skip = next(differences, min(len(first), len(second))) - LONGEST // 2
    return ("…" + first[skip:], "…" + second[skip:]) if skip > 0 else (first, second)


def _message(error: BaseException) -> str:
    text = _attempt(str, error) or ""
    if isinstance(error, AssertionError):
        # pytest appends the assert itself, which is the test's source.
        return printable(f"\n{text}".partition("\nassert ")[0].strip(), 1000)
    if isinstance(error, pytest.fail.Exception):
        return printable(text.replace("DID NOT RAISE", "It should have raised"), 1000)
    if "'Handle'" in text:
        return "The test needs plain data here, such as a number, a string, a list or a dict."
    return printable(f"The test could not use this result ({type(error).__name__}: {text}).", 300)


def _frames(trace: list[Any]) -> list[Frame]:
    frames = []
    for entry in trace[-4:]:
        match entry:
            case [str(where), int(line), str(code)] if 0 <= line < 10**9:
                where, code = printable(where, 80), printable(code, 200)
                frames.append(Frame(where=where, line=line, code=code))
    # Before Python 3.12, a comprehension has a frame of its own, on the same line.
    return [frame for frame, _ in itertools.groupby(frames)]


def _text(value: object) -> str:
    return _attempt(write_value, value) or "<too large to show>"


def _attempt(function: Callable[..., str | None], *arguments: object) -> str | None:
    """A student's value may break, or stall, whatever tries to put it in words."""
    with contextlib.suppress(Exception, TimeUp, Stopped), cpu_limit(1):
        return function(*arguments)
    return None
