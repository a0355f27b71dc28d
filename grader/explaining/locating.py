"""Finding the faulty line: the one on which a small edit makes wrong calls right."""

from collections import Counter
from collections.abc import Sequence
from contextlib import suppress
from typing import Any, NamedTuple

from grader.checking.replay import Replay, Script, decode, outcome_of
from grader.inspection.edits import NAME, PLACE, RESULT
from grader.protocol.codec import Codec, Send
from grader.protocol.messages import Edits, ListEdits, Observe, Observed, Raised
from grader.protocol.plain import WireError
from grader.protocol.stops import Stopped

MOST_EDITS = 160
MOST_SCRIPTS = 6  # right ones, and wrong ones of each kind, on which an edit is tried
MOST_SUSPECTS = 2
MOST_STEPS = 20_000  # lines, for one call of the code as it is
MOST_EDITED_STEPS = 2_000
SLOWDOWN, SPARE_STEPS = 3, 200  # edited code may take so many times its steps, and these on top

RAISES = "The error is raised here. Its cause may lie in an earlier line."
LOOPS = "This was still running when the call was stopped. What should end the loop?"
ONLY_WHEN_WRONG = "This line runs whenever the result is wrong, and never when it is right."

Line = tuple[str, int]  # the cell, and the number in it


class Run(NamedTuple):
    """What one script does, with the code as it is."""

    script: Script
    replies: list[bytes]
    steps: int
    lines: set[Line]
    rows: list[Any]


class Repair(NamedTuple):
    count_made_right: int
    line: Line
    fault: str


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

    def first_wrong(self, script: Script, replies: Sequence[bytes]) -> bytes | None:
        """The first of these replies that differs from the reference's."""
        for call, reply in zip(script, replies):
            if outcome_of(self.codec, reply)[:2] != outcome_of(self.codec, call.reply)[:2]:
                return reply
        return None

    def repairs(self, edit: int, run: Run) -> bool:
        steps = min(SLOWDOWN * run.steps + SPARE_STEPS, MOST_EDITED_STEPS)
        return not self.first_wrong(run.script, self.run(run.script, edit, steps).replies)


def locate(lab: Lab, wrong: list[list[Script]], right: list[Script]) -> dict[Line, str]:
    """The suspects, likeliest first, with advice. `wrong` is grouped by the kind of failure."""
    groups = [[lab.run(script) for script in _spread(group)] for group in wrong[:MOST_SUSPECTS]]
    passing = [lab.run(script) for script in _spread(right)]
    repairs: list[list[Repair]] = [[] for _ in groups]
    with suppress(Stopped):  # an edit ended the process, so go by what has been found
        _try_edits(lab, groups, passing, repairs)
    suspects: dict[Line, str] = {}
    for group, found in zip(groups, repairs):
        if (
            lead := max(found, key=lambda repair: repair.count_made_right)[1:]
            if found
            else _by_lines(lab, group, passing)
        ):
            suspects.setdefault(*lead)
    return suspects


def _try_edits(
    lab: Lab, groups: list[list[Run]], passing: list[Run], repairs: list[list[Repair]]
) -> None:
    """Note for each group the edits that repair most of it, and spoil no call that was right."""
    failed = Counter(line for group in groups for run in group for line in run.lines)
    passed = Counter(line for run in passing for line in run.lines)
    edits = lab.ask(ListEdits(), Edits).edits

    def priority(number: int) -> tuple[bool, float]:
        """Other names are many and rarely help. Lines that mostly failing calls run come first."""
        line, fault = edits[number][:2], edits[number][2]
        return fault == NAME, -failed[line] / (failed[line] + passed[line] + 1)

    unsolved = dict(enumerate(groups))
    # A line that no failing call reaches can matter only by being moved, or by a return after it.
    worth_trying = [
        number
        for number, edit in enumerate(edits)
        if failed[edit[:2]] or edit[2] in (PLACE, RESULT)
    ]
    for number in sorted(worth_trying, key=priority)[:MOST_EDITS]:
        cell, line, fault = edits[number]
        for index, group in list(unsolved.items()):
            if not lab.repairs(number, group[len(group) // 2]):
                continue
            repaired = [run for run in group if lab.repairs(number, run)]
            # An edit that only skips all the work is right wherever the answer is empty.
            answers = [run.script[-1].reply for run in repaired + passing]
            is_telling = len(set(answers)) > 1 or len(group + passing) == 1
            if len(repaired) <= len(group) / 2 or not (is_telling or len(group[0].script) > 1):
                continue
            if all(lab.repairs(number, run) for run in passing):
                repairs[index].append(Repair(len(repaired), (cell, line), fault))
                if len(repaired) == len(group):
                    del unsolved[index]


def _by_lines(lab: Lab, group: list[Run], passing: list[Run]) -> tuple[Line, str] | None:
    """Where no edit helps: the line that raised or looped, or one that only wrong calls run."""
    shortest = group[0]
    reply = decode(
        lab.codec, lab.first_wrong(shortest.script, shortest.replies) or shortest.replies[0]
    )
    for cell, line, _ in reversed(getattr(reply, "trace", [])):
        if (cell, line) in shortest.lines:
            return (cell, line), RAISES if isinstance(reply, Raised) else LOOPS
    always = set.intersection(*(run.lines for run in group))
    if passing and (lines := always.difference(*(run.lines for run in passing))):
        return min(lines), ONLY_WHEN_WRONG
    return None


def _spread(scripts: list[Script]) -> list[Script]:
    """A few scripts, from the shortest to about the middle in length."""
    stride = max(len(scripts) // (2 * MOST_SCRIPTS), 1)
    return scripts[::stride][:MOST_SCRIPTS]
