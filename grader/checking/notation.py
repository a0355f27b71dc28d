"""A request, written as the Python that a student would type."""

from collections import Counter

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
    calls, objects = [request], _objects(link, request)
    for call in reversed(link.method_calls):
        if call is not request and (used := _objects(link, call)).keys() & objects.keys():
            calls, objects = [call, *calls], objects | used
    if len(calls) == 1 and not isinstance(link.decode(request).target, Handle):
        return _expression(link, request, {})
    uses = Counter(number for call in calls for number in _objects(link, call))
    first, *others = objects
    names = {first: "it"}
    for count, number in enumerate(number for number in others if uses[number] > 1):
        names[number] = f"other{count + 1 if count else ''}"
    made = [f"{names[number]} = {_expression(link, objects[number], {})}" for number in names]
    return "; ".join([*made, *(_expression(link, call, names) for call in calls)])


def _objects(link: Link, request: bytes) -> dict[int, bytes]:
    """The objects that a request is about or is given, each with the request that made it."""
    asked = link.decode(request)
    given = () if isinstance(asked, Read) else (*asked.arguments, *asked.keywords.values())
    return dict(_root(link, each) for each in (asked.target, *given) if isinstance(each, Handle))


def _root(link: Link, handle: Handle) -> tuple[int, bytes]:
    """The object itself or, for one such as `station.readings`, the object that it came from."""
    origin = link.decode(handle._origin)
    owner = origin.arguments[0] if isinstance(origin, Operate) else origin.target
    return _root(link, owner) if isinstance(owner, Handle) else (handle._number, handle._origin)


def _expression(link: Link, data: bytes, names: dict[int, str]) -> str:
    request = link.decode(data)

    def write(value: object) -> str:
        if not isinstance(value, Handle):
            return write_value(value)
        if value._number in names:
            return names[value._number]
        text, origin = _expression(link, value._origin, names), link.decode(value._origin)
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
