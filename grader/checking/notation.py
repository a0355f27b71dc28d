"""Requests and values, written as the Python that a student would type."""

import re

from grader.checking.proxy import Handle, Link


def write_value(value: object) -> str:
    """A value on one line."""
    if type(value).__module__.startswith("_pytest.") and hasattr(value, "expected"):
        return f"{write_value(value.expected)} (or very nearly)"  # pytest.approx
    return re.sub(r"\n\s*", " ", repr(value))  # only an array's has line breaks


def write_call(link: Link, request: bytes) -> str:
    """A request, after the calls that brought its object, if it has one, to its state."""
    if (subject := _subject(link, request)) is None:
        return _expression(link, request, None)
    earlier = [
        it for it in link.method_calls if _subject(link, it) == subject and it is not request
    ]
    steps = [_expression(link, it, subject[0]) for it in (*earlier, request)]
    return "; ".join([f"it = {_expression(link, subject[1], None)}", *steps])


def _subject(link: Link, request: bytes) -> tuple[int, bytes] | None:
    """The number and the origin of the object whose attribute or method is asked for."""
    target = link.decode(request)[1]
    if not isinstance(target, Handle):
        return None
    return _subject(link, target._origin) or (target._number, target._origin)


def _expression(link: Link, request: bytes, it: int | None) -> str:
    action, target, arguments, keywords = link.decode(request)

    def write(value: object) -> str:
        if not isinstance(value, Handle):
            return write_value(value)
        return "it" if value._number == it else _expression(link, value._origin, it)

    name = target if isinstance(target, str) else write(target)
    if action in ("read", "attribute"):
        return ".".join([name, *arguments])
    written = [*map(write, arguments), *(f"{key}={write(each)}" for key, each in keywords.items())]
    return f"{name}({', '.join(written)})"
