"""Naming mistakes by their behaviour: each is matched on the calls where it shows."""

from collections.abc import Mapping, Sequence
from typing import NamedTuple

from grader.checking.replay import Outcome

Symptoms = Mapping[int, Outcome]  # a mistake's outcome of each call that it gets wrong, by index

MOST_NAMES = 3
# Code with a known mistake may still differ from the catalogue's on a few calls. It may get an edge
# case right by a check of its own, or wrong in another way through a second fault.
MATCHES_PER_RIGHT_CALL = 9
MATCHES_PER_OTHER_RESULT = 3
ENOUGH_MATCHES = 3  # fewer may be chance, unless they are all that is wrong
# One mistake raises different exceptions in different code. So if it raises on few calls, those
# calls identify it. On a larger share the exception's type must match too, and then its message.
ANY_EXCEPTION, ANY_MESSAGE = 1 / 4, 1 / 2
# A second fault may spoil more calls than that. But if a call never goes right where a mistake
# shows, then this many different results like its own, on this share of its calls, are no chance.
BEYOND_CHANCE, TELLING_SHARE = 8, 0.45
_TYPING_ERRORS = ("NameError", "AttributeError")


class Match(NamedTuple):
    strength: float
    calls: frozenset[int]  # that it explains


def name_mistakes(
    theirs: Sequence[Outcome], wrong: set[int], catalogue: Mapping[str, Symptoms]
) -> dict[str, frozenset[int]]:
    """The mistakes, the widest first, and which of the `wrong` outcomes each explains."""
    named: dict[str, frozenset[int]] = {}
    while len(named) < MOST_NAMES:
        unexplained = wrong.difference(*named.values())
        matches = {
            name: match
            for name, symptoms in catalogue.items()
            if (match := _match(symptoms, theirs, wrong, unexplained))
        }
        best = sorted(matches, key=lambda name: -matches[name].strength)[:2]
        if not best or (len(best) == 2 and matches[best[0]] == matches[best[1]]):  # never guess
            break
        named[best[0]] = matches[best[0]].calls
    return dict(sorted(named.items(), key=lambda item: -len(item[1])))


def _match(
    symptoms: Symptoms, theirs: Sequence[Outcome], wrong: set[int], unexplained: set[int]
) -> Match | None:
    shows = {index for index in symptoms if index < len(theirs)}
    share = len(shows) / max(len(theirs), 1)
    fields = 1 + (share > ANY_EXCEPTION) + (share > ANY_MESSAGE)  # of an outcome, that must match

    def agrees(index: int) -> bool:
        known, outcome = symptoms[index], theirs[index]
        if any(trait in outcome.traits for trait in known.traits):  # whatever else is wrong
            return True
        depth = 3 if outcome.exception in _TYPING_ERRORS else fields
        return known[:depth] == outcome[:depth]

    if not (same := frozenset(filter(agrees, shows & unexplained))):
        return None
    # The same wrong outcome where the mistake gives another is a sign of a different cause.
    alike = {theirs[index] for index in same}
    # A crash or an empty result has no traits, so it says nothing against a mistake that has them.
    blank = {index for index in shows if symptoms[index].traits and not theirs[index].traits}
    others = sum(index in shows or theirs[index] in alike for index in unexplained - same - blank)
    against = MATCHES_PER_RIGHT_CALL * len(shows - wrong) + MATCHES_PER_OTHER_RESULT * others
    exact = [theirs[index] for index in same if symptoms[index][:3] == theirs[index][:3]]
    if (
        shows <= wrong
        and len(set(exact)) >= BEYOND_CHANCE
        and len(exact) >= TELLING_SHARE * len(shows)
    ):
        against = min(against, len(same) * (len(shows) - len(exact)) // len(shows))
    if against > len(same) or (len(same) < ENOUGH_MATCHES and same != unexplained):
        return None
    return Match(len(same) - against + len(exact) / (len(same) + 1), same)
