"""A request, written as the Python that a student would type."""

from grader.checking.handles import Handle
from grader.checking.proxy import Link
from grader.checking.values import write_value
from grader.protocol.messages import Operate, Read
from grader.protocol.operations import ARITHMETIC, COMPARISONS, IN_PLACE, OTHER_SYNTAX

_INFIX = {name: f"{{}} {sign} {{}}" for name, sign in (ARITHMETIC | IN_PLACE).items()}
_FORMS = _INFIX | OTHER_SYNTAX | {"contains": "{1} in {0}", "take": "list({})", "iter": "{}"}
_FORMS |= {"copy": "{} == ...", "fields": "{} == ..."}
_FORMS |= {"enter": "{}.__enter__()", "exit": "{}.__exit__(...)"}


def write_call(link: Link, request: bytes) -> str:
    """`merge([1, 2], (1, 2), 9)`, or for a method `it = Station(); it.record(1); it.average()`."""
    if (subject := _subject(link, request)) is None:
        return _expression(link, request, None)
    number, origin = subject
    earlier = [call for call in link.method_calls if call is not request]
    calls = [call for call in (*earlier, request) if _subject(link, call) == subject]
    if len(calls) == 1 and isinstance(link.decode(request), Operate):
        return _expression(link, request, None)
    steps = [_expression(link, call, number) for call in calls]
    return "; ".join([f"it = {_expression(link, origin, None)}", *steps])


def _subject(link: Link, request: bytes) -> tuple[int, bytes] | None:
    """The number of the object whose attribute is asked for, and the request that made it."""
    asked = link.decode(request)
    target = asked.arguments[0] if isinstance(asked, Operate) else asked.target
    if not isinstance(target, Handle):
        return None
    return _subject(link, target._origin) or (target._number, target._origin)


def _expression(link: Link, data: bytes, subject: int | None) -> str:
    request = link.decode(data)

    def write(value: object) -> str:
        if not isinstance(value, Handle):
            return write_value(value)
        if value._number == subject:
            return "it"
        text, origin = _expression(link, value._origin, subject), link.decode(value._origin)
        return f"({text})" if isinstance(origin, Operate) and origin.target in _INFIX else text

    if isinstance(request, Operate) and request.target == "compare":
        left, name, right = request.arguments
        return f"{write(left)} {COMPARISONS[name]} {write(right)}"
    if isinstance(request, Operate) and request.target in _FORMS:
        return _FORMS[request.target].format(*map(write, request.arguments))

    name = request.target if isinstance(request.target, str) else write(request.target)
    if isinstance(request, Read):
        return f"{name}.{request.attribute}" if request.attribute else name
    keywords = (f"{key}={write(value)}" for key, value in request.keywords.items())
    return f"{name}({', '.join([*map(write, request.arguments), *keywords])})"
