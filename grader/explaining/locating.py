"""Finding the faulty line: the one on which a small edit makes wrong calls right."""

import re
from collections import Counter
from collections.abc import Iterator, Sequence
from contextlib import suppress
from typing import Any, NamedTuple

from grader.checking.replay import Replay, Script, decode, outcome_of
from grader.checking.values import printable
from grader.inspection.faults import NAME, OPERATION, PLACE, RESULT, TYPE
from grader.protocol.codec import Codec, Send, kind_of
from grader.protocol.messages import (
    Describe,
    Edits,
    Exhausted,
    ListEdits,
    Observe,
    Observed,
    Raised,
    Slip,
)
from grader.protocol.plain import WireError
from grader.protocol.stops import Stopped

MOST_EDITS = 160
MOST_EDITS_IF_NAMED = 60  # the later ones seldom help, and a hint has said where to look
MOST_SCRIPTS = 6  # right ones, and wrong ones of each kind, on which an edit is tried
PROOF_SCRIPTS = 20  # the same, on which it must hold before it gives the mistake a name
MOST_HINT = 400  # characters
MOST_STEPS = 20_000  # lines, for one call of the code as it is
MOST_EDITED_STEPS = 2_000
SLOWDOWN, SPARE_STEPS = 3, 200  # edited code may take so many times its steps, and these on top
STEPS_AFTER_ERROR = 200  # what a call that raised is taken to need, at least
PROMISE = {NAME: 0.1, OPERATION: 0.5, TYPE: 0.5}  # there are many of these, and few of them help

RAISES = "The error is raised here. Its cause may lie in an earlier line."
LOOPS = "This was still running when the call was stopped. What should end the loop?"
KEEPS_STATE = Slip(
    "keeps_state",
    "The same call gives another result when it is repeated. Perhaps a default argument, or a "
    "variable outside the function, keeps what an earlier call put there.",
)

Line = tuple[str, int]  # the cell, and the number in it


class Run(NamedTuple):
    """What one script does, with the code as it is."""

    script: Script
    replies: list[bytes]
    steps: int
    lines: set[Line]
    rows: list[Any]


class Lead(NamedTuple):
    line: Line
    advice: str
    edit: int = -1  # if an edit of that line repairs the calls


class Lab:
    """Runs scripts under observation, in a process that will be thrown away."""

    def __init__(self, codec: Codec, send: Send) -> None:
        self.codec, self.send = codec, send

    def ask(self, request: tuple[Any, ...], kind: type) -> Any:
        if not isinstance(reply := self.codec.decode(self.send(self.codec.encode(request))), kind):
            raise WireError("not the reply that was asked for")
        return reply

    def run(
        self, script: Script, edit: int = -1, steps: int = MOST_STEPS, rows: bool = False
    ) -> Run:
        seen: list[Observed] = []

        def observe(request: bytes) -> bytes:
            seen.append(self.ask(Observe(request, edit, steps, rows), Observed))
            return seen[-1].reply

        replies = list(map(Replay(self.codec, observe).reply, script))
        lines = {line for call in seen for line in call.lines}
        steps = max(call.steps for call in seen)
        return Run(script, replies, steps, lines, [row for call in seen for row in call.rows])

    def describe(self, edit: int) -> Slip:
        slip: Slip = self.ask(Describe(edit), Slip)
        # These are the words of the student's process, so they must stay one line of plain text.
        hint = "".join(filter(str.isprintable, printable(slip.hint, MOST_HINT)))
        return Slip(slip.name, hint) if re.fullmatch("[a-z_]{1,40}", slip.name) else Slip("", "")

    def first_wrong(self, script: Script, replies: Sequence[bytes]) -> bytes | None:
        """The first of these replies that differs from the reference's."""
        return next(iter(replies[self.right_replies(script, replies) :]), None)

    def right_replies(self, script: Script, replies: Sequence[bytes]) -> int:
        """How many come before the first wrong one."""
        for count, (call, reply) in enumerate(zip(script, replies)):
            if reply == call.reply:
                continue
            if outcome_of(self.codec, reply)[:2] != outcome_of(self.codec, call.reply)[:2]:
                return count
        return len(replies)

    def repairs(self, edit: int, script: Script, steps_before: int = MOST_STEPS) -> bool:
        steps = min(SLOWDOWN * steps_before + SPARE_STEPS, MOST_EDITED_STEPS)
        return not self.first_wrong(script, self.run(script, edit, steps).replies)


def locate(
    lab: Lab, wrong: list[list[Script]], right: list[Script], untried: list[Script], most_edits: int
) -> list[Lead | None]:
    """A lead for each group of `wrong`, which holds the calls that fail in one way.

    Code that loops is tried on only the shortest calls, so its repair must hold on `untried` too.
    """
    groups = [[lab.run(script) for script in _spread(group)] for group in wrong]
    passing = [lab.run(script) for script in _spread(right)]
    leads = [_where_it_ended(lab, group[-1]) for group in groups]
    with suppress(Stopped):  # an edit ended the process, so go by what has been found
        raising = {lead.line for lead in leads if lead}
        for index, lead in _repairs(lab, groups, passing, untried, raising, most_edits):
            leads[index] = lead
    return leads


def slip_seen(lab: Lab, group: list[Script]) -> Slip:
    """What one call of the code as it is shows. The shortest is often an edge case, so not that."""
    first, again = (lab.run(_spread(group)[-1], rows=rows).replies[-1] for rows in (False, True))
    if outcome_of(lab.codec, first)[:2] != outcome_of(lab.codec, again)[:2]:
        return KEEPS_STATE
    return lab.describe(-1)


def slip_repaired(lab: Lab, group: list[Script], right: list[Script], edit: int) -> Slip | None:
    """The mistake that an edit repairs, if it does so on many more calls than it was found on."""
    proof = (*_spread(group, PROOF_SCRIPTS), *_spread(right, PROOF_SCRIPTS))
    with suppress(Stopped):
        if (slip := lab.describe(edit)).name and all(lab.repairs(edit, one) for one in proof):
            return slip
    return None


def _repairs(
    lab: Lab,
    groups: list[list[Run]],
    passing: list[Run],
    untried: list[Script],
    raising: set[Line],
    most_edits: int,
) -> Iterator[tuple[int, Lead]]:
    """For each group, by its index, the first edit that repairs it and spoils no right call."""
    failed = Counter(line for group in groups for run in group for line in run.lines)
    passed = Counter(line for run in passing for line in run.lines)
    edits = lab.ask(ListEdits(), Edits).edits

    def priority(number: int) -> float:
        """Lines that mostly failing calls run come first, and the kinds that most often help."""
        line, fault = edits[number][:2], edits[number][2]
        share = (failed[line] + 1) / (failed[line] + passed[line] + 2)
        return -share * (1 if line in raising else PROMISE.get(fault, 1))

    def is_repaired(number: int, run: Run) -> bool:
        was_cut_short = kind_of(run.replies[-1]) is Raised
        return lab.repairs(number, run.script, max(run.steps, STEPS_AFTER_ERROR * was_cut_short))

    def mends(number: int, group: list[Run]) -> bool:
        runs = (*reversed(group), *passing)  # a longer call rules an edit out sooner
        if not all(is_repaired(number, run) for run in runs):
            return False
        loops = Exhausted in map(kind_of, group[0].replies)
        further = _spread(untried, PROOF_SCRIPTS) if loops else []
        return all(lab.repairs(number, script) for script in further)

    # Beside a wider failure, almost any edit may happen to mend a call or two.
    unsolved = {
        index: group
        for index, group in enumerate(groups)
        if (not index or len(group) > 2) and _can_tell(group, passing)
    }
    # A line that no failing call reaches can matter only by being moved, or by a return after it.
    worth_trying = [
        number
        for number, edit in enumerate(edits)
        if failed[edit[:2]] or edit[2] in (PLACE, RESULT)
    ]
    for number in sorted(worth_trying, key=priority)[:most_edits]:
        cell, line, fault = edits[number]
        for index, group in list(unsolved.items()):
            if mends(number, group):
                yield index, Lead((cell, line), fault, number)
                del unsolved[index]


def _can_tell(group: list[Run], passing: list[Run]) -> bool:
    """Not if all answers are alike: an edit that skips the work is right where they are empty."""
    answers = [run.script[-1].reply for run in group + passing]
    return len(set(answers)) > 1 or len(answers) == 1 or len(group[0].script) > 1


def _where_it_ended(lab: Lab, run: Run) -> Lead | None:
    """The line that raised or looped, if one did."""
    reply = decode(lab.codec, lab.first_wrong(run.script, run.replies) or run.replies[0])
    for cell, line, _ in reversed(getattr(reply, "trace", [])):
        if (cell, line) in run.lines:
            return Lead((cell, line), RAISES if isinstance(reply, Raised) else LOOPS)
    return None


def _spread(scripts: list[Script], most: int = MOST_SCRIPTS) -> list[Script]:
    """A few scripts, from the shortest to about the middle in length."""
    stride = max(len(scripts) // (2 * most), 1)
    return scripts[::stride][:most]
