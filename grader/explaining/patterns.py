"""One sentence that is true of all the wrong results, where there is one."""

from collections import Counter
from collections.abc import Sequence, Sized
from typing import Any, NamedTuple

from grader.checking.replay import comparable
from grader.checking.values import printable, write_value
from grader.protocol.messages import Slip

ENOUGH = 3  # wrong results; fewer make no pattern
_SEQUENCES = (list, tuple, str, bytes)
_KINDS: dict[type, str] = {
    list: "a list",
    tuple: "a tuple",
    dict: "a dict",
    set: "a set",
    str: "a string",
}
_KINDS |= {bytes: "bytes", int: "a number", float: "a number", type(None): "None"}

CHANGES_ARGUMENT = Slip(
    "changes_its_argument",
    "You change a value that belongs to the caller. Giving it a second name would not copy it: "
    "build the result in one of your own.",
)


class Sample(NamedTuple):
    arguments: list[Any]
    returned: Any
    expected: Any


def pattern(wrong: Sequence[Sample], right: Sequence[Sample]) -> str:
    """`wrong` and `right` are the calls that returned a value."""
    if len(wrong) < ENOUGH:
        return ""
    if len({comparable(sample.returned) for sample in (*wrong, *right)}) == 1:
        same = printable(write_value(wrong[0].returned), 60)
        return f"In these tests, every call that returns gives the same result: {same}."
    shared = set.intersection(*(set(_descriptions(*sample)) for sample in wrong))
    first = next((words for words in _descriptions(*wrong[0]) if words in shared), "")
    return first and f"Whenever the result is wrong, {first}."


def wrong_type(wrong: Sequence[Sample]) -> Slip | None:
    """The mistake of returning another kind of thing, if most wrong results have it."""
    kinds = Counter((_kind(mine, due), _KINDS.get(type(due))) for _, mine, due in wrong)
    for (mine, due), count in kinds.most_common(1):
        if count <= len(wrong) / 2 or not (mine and due) or mine == due:
            break
        if mine == "None":
            return Slip(
                "missing_return",
                f"You return None where {due} is wanted. Perhaps a return statement is missing or "
                "is not reached, or the result is printed or stored instead.",
            )
        if {mine, due} != {"a list", "a tuple"} and due != "None":
            return Slip(
                "returns_another_type",
                f"You return {mine} where {due} is wanted. Read again what the result should be, "
                "and check each return statement against that.",
            )
    return None


def _kind(returned: Any, expected: Any) -> str | None:
    if type(returned) is tuple and type(expected) is list and list in map(type, returned):
        return None if list in map(type, expected) else "several values together"
    return _KINDS.get(type(returned))


def _descriptions(arguments: list[Any], returned: Any, expected: Any) -> list[str]:
    """All that can be said of one wrong result, the most telling first."""
    if {type(returned), type(expected)} <= {int, float}:
        return [_by(returned - expected, "it is")]
    if type(returned) is not type(expected) and {type(returned), type(expected)} != {list, tuple}:
        kinds = (type(value).__name__.removesuffix("Type") for value in (returned, expected))
        return ["its type is {}, where {} is wanted".format(*kinds)]
    said = ["it is an argument, unchanged"] * (comparable(returned) in map(comparable, arguments))
    if isinstance(returned, dict):
        if comparable(returned) == comparable({tuple(reversed(row)) for row in _rows(expected)}):
            said.append("its keys and values have changed places")
        if returned.keys() == expected.keys():
            pairs = [(returned[key], expected[key]) for key in expected]
            if all({type(value) for value in pair} <= {int, float} for pair in pairs):
                gaps = {mine - right for mine, right in pairs}
                said += [_by(min(gaps), "each value in it is")] if len(gaps) == 1 else []
            said.append("its keys are right, and only values differ")
    if isinstance(returned, _SEQUENCES):
        mine, right = list(map(comparable, returned)), list(map(comparable, expected))
        said += ["it lacks only its last item"] * (mine == right[:-1])
        said += ["it lacks only its first item"] * (mine == right[1:])
        said += ["it has one item too many at its end"] * (mine[:-1] == right)
        said += ["it has the right items in another order"] * (sorted(mine) == sorted(right))
    if isinstance(returned, Sized) and (extra := len(returned) - len(expected)):
        said += [f"it is one item too {'long' if extra > 0 else 'short'}"] * (abs(extra) == 1)
        said.append(f"it is too {'long' if extra > 0 else 'short'}")
    return said


def _rows(table: dict[Any, Any]) -> list[tuple[Any, Any]]:
    """The entries of a dict whose values could be keys."""
    return [row for row in table.items() if isinstance(row[1], int | str | tuple)]


def _by(gap: float, subject: str) -> str:
    return f"{subject} too {'large' if gap > 0 else 'small'} by {abs(gap):.6g}"
