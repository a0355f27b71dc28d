"""A request, written as the Python that a student would type."""

from grader.checking.proxy import Handle, Link
from grader.checking.values import write_value
from grader.protocol.messages import Read


def write_call(link: Link, request: bytes) -> str:
    """`merge([1, 2], (1, 2), 9)`, or for a method `it = Station(); it.record(1); it.average()`."""
    if (subject := _subject(link, request)) is None:
        return _expression(link, request, None)
    number, origin = subject
    earlier = [call for call in link.method_calls if call is not request]
    calls = [call for call in (*earlier, request) if _subject(link, call) == subject]
    steps = [_expression(link, call, number) for call in calls]
    return "; ".join([f"it = {_expression(link, origin, None)}", *steps])


def _subject(link: Link, request: bytes) -> tuple[int, bytes] | None:
    """The number of the object whose attribute is asked for, and the request that made it."""
    target = link.decode(request).target
    if not isinstance(target, Handle):
        return None
    return _subject(link, target._origin) or (target._number, target._origin)


def _expression(link: Link, data: bytes, subject: int | None) -> str:
    request = link.decode(data)

    def write(value: object) -> str:
        if not isinstance(value, Handle):
            return write_value(value)
        return "it" if value._number == subject else _expression(link, value._origin, subject)

    name = request.target if isinstance(request.target, str) else write(request.target)
    if isinstance(request, Read):
        return f"{name}.{request.attribute}" if request.attribute else name
    keywords = (f"{key}={write(value)}" for key, value in request.keywords.items())
    return f"{name}({', '.join([*map(write, request.arguments), *keywords])})"
