"""The four steps, for one exercise of one student. The judge and the handout both start here."""

from collections import defaultdict
from collections.abc import Mapping, Sequence
from itertools import chain, starmap

from grader.checking.notation import write_call
from grader.checking.proxy import Exchange, Link, may_change_an_object
from grader.checking.replay import (
    NOTHING,
    Outcome,
    RecordedCall,
    Replay,
    Script,
    comparable,
    decode,
    outcome_of,
)
from grader.checking.values import printable
from grader.explaining.locating import (
    MOST_EDITS,
    MOST_EDITS_IF_NAMED,
    Lab,
    Line,
    locate,
    slip_repaired,
    slip_seen,
)
from grader.explaining.naming import Symptoms, name_mistakes
from grader.explaining.patterns import CHANGES_ARGUMENT, Sample, pattern, wrong_type
from grader.explaining.records import Clues, Excerpt, Step, Suspect
from grader.inspection.faults import CONDITION
from grader.inspection.slips import CONCLUSIVE, OF_TYPE
from grader.protocol.codec import Codec, Send, kind_of
from grader.protocol.messages import ArgumentsAfter, Call, Edits, Exhausted, Inspect, Returned, Slip

MOST_STOPPED_CALLS = 4  # of code that loops for ever; the calls after them are not made
MOST_SUSPECTS = 2
CONTEXT_LINES = 3  # shown above and below a suspect
SHOWN_STEPS = 24
EXPLAINED = 1 / 4  # of the calls that fail in one way; if names cover fewer, another is looked for


def symptoms_of(codec: Codec, mistake: Send, scripts: Sequence[Script]) -> Symptoms:
    """How a known mistake answers the calls that it gets wrong."""
    replay = Replay(codec, mistake)
    calls = [(call, replay.reply(call)) for call in chain.from_iterable(scripts)]
    pairs = [(outcome_of(codec, reply), outcome_of(codec, call.reply)) for call, reply in calls]
    symptoms = {
        # Only the wrong traits are kept, since each of them shows the mistake by itself.
        index: known._replace(
            traits=tuple(its for its, due in zip(known.traits, right.traits) if its != due)
        )
        for index, (known, right) in enumerate(pairs)
        if known[:2] != right[:2]
    }
    return symptoms or {
        index: pairs[index][0]._replace(traits=()) for index in _reordered(codec, calls)
    }


def _reordered(codec: Codec, calls: Sequence[tuple[RecordedCall, bytes]]) -> set[int]:
    """The calls that give a dict in another order. That counts only if nothing else is wrong."""

    def keys(reply: bytes) -> list[object]:
        value = getattr(decode(codec, reply), "value", None)
        return list(value) if isinstance(value, dict) else []

    differing = ((index, *pair) for index, pair in enumerate(calls) if pair[1] != pair[0].reply)
    return {index for index, call, reply in differing if keys(reply) != keys(call.reply)}


class Examination:
    """Makes the scripts' calls of the student's code, and then explains the wrong replies."""

    def __init__(
        self, lab: Lab, names: list[str], scripts: Sequence[Script], may_loop: bool
    ) -> None:
        self.lab, self.codec = lab, lab.codec
        lab.ask(Inspect(names), Edits)
        self.tried: list[tuple[Script, list[bytes]]] = []
        replay, stopped = Replay(lab.codec, lab.send), 0
        for script in scripts:
            replies = lab.run(script).replies if may_loop else list(map(replay.reply, script))
            self.tried.append((script, replies))
            stopped += Exhausted in map(kind_of, replies)
            if stopped == MOST_STOPPED_CALLS:
                break
        self._untried = list(scripts[len(self.tried) :])
        self.calls = [pair for script, replies in self.tried for pair in zip(script, replies)]
        self.wrong = {
            index
            for index, (call, reply) in enumerate(self.calls)
            if lab.first_wrong([call], [reply])
        }
        self.to_name = self.wrong or _reordered(self.codec, self.calls)
        self._explained: set[bytes] = set()  # the requests on which a named mistake shows
        self.slips: dict[str, str] = {}  # names and hints for the other calls, after `clues`

    def names(self, catalogue: Mapping[str, Symptoms]) -> list[str]:
        outcomes = [  # those of right calls play no part
            self._outcome(reply) if index in self.to_name else NOTHING
            for index, (_, reply) in enumerate(self.calls)
        ]
        named = name_mistakes(outcomes, self.to_name, catalogue)
        self._explained = {self.calls[index][0].request for index in chain(*named.values())}
        return list(named)

    def clues(
        self, failed: Sequence[object], sources: Mapping[str, str], clues: Clues
    ) -> list[Suspect]:
        """Fill in `clues` and `slips`, and return the suspects.

        A reply counts as wrong only in a `failed` test, since a contract may allow several.
        """
        by_kind: dict[object, list[Script]] = defaultdict(list)
        right, faults = [], []  # each script up to its first wrong reply; the rest may only follow
        for script, replies in self.tried:
            if (count := self.lab.right_replies(script, replies)) == len(replies):
                right.append(script)
            elif script[-1].test in failed:
                outcome = self._outcome(replies[count])
                by_kind[outcome.exception or outcome.digest == "Exhausted"].append(script)
                faults.append((script[: count + 1], replies[count]))
        if not (wrong := sorted(by_kind.values(), key=len, reverse=True)):
            return []

        def code_at(cell: str, first: int, last: int) -> list[str]:
            lines = sources.get(cell, "").split("\n")[first - 1 : last]
            return [printable(line.rstrip(), 200) for line in lines]

        failing = [(script[-1], reply) for script, reply in faults]
        passing = [pair for index, pair in enumerate(self.calls) if index not in self.wrong]
        clues.pattern = pattern(self._samples(failing), self._samples(passing))
        shortest, _ = faults[0]
        rows = self.lab.run(shortest, rows=True).rows
        clues.traced_call, clues.more_steps = self._written(shortest), len(rows) > SHOWN_STEPS
        for cell, line, changes in rows[:SHOWN_STEPS]:
            for code in code_at(cell, line, line):
                clues.steps.append(Step(line, code.strip(), printable(changes, 300)))
        suspects = []
        for (cell, line), advice in self._investigate(wrong[:MOST_SUSPECTS], right).items():
            for code in code_at(cell, line, line):
                first = max(line - CONTEXT_LINES, 1)
                around = code_at(cell, first, line + CONTEXT_LINES)
                clues.excerpts.append(Excerpt(first, around, printable(advice, 100)))
                suspects.append(Suspect(cell, line, code.strip()))
        left = [pair for pair in failing if pair[0].request not in self._explained]
        if not self.slips:  # or the wrong type may well come from the slip that has been named
            self._note(wrong_type(self._samples(left)))
        self._note(CHANGES_ARGUMENT if any(starmap(self._changes_argument, left)) else None)
        return suspects

    def _investigate(self, wrong: list[list[Script]], right: list[Script]) -> dict[Line, str]:
        """The advice for each suspect line. A kind of failure that has no name yet may get one."""
        # An edit may spoil the process, so look at the code as it is first.
        seen = [None if self._is_explained(kind) else slip_seen(self.lab, kind) for kind in wrong]
        advice: dict[Line, str] = {}
        most_edits = MOST_EDITS if any(seen) else MOST_EDITS_IF_NAMED
        leads = locate(self.lab, wrong, right, self._untried, most_edits)
        for kind, slip, lead in zip(wrong, seen, leads):
            if lead:
                advice.setdefault(lead.line, lead.advice)
            causes = CONCLUSIVE | OF_TYPE if lead and lead.advice == CONDITION else CONCLUSIVE
            # On a few odd calls, an edit can be right by chance.
            if slip and lead and lead.edit >= 0 and slip.name not in causes and kind is wrong[0]:
                slip = slip_repaired(self.lab, kind, right, lead.edit) or slip
            self._note(slip)
        return advice

    def _is_explained(self, kind: list[Script]) -> bool:
        requests = ({call.request for call in script} for script in kind)
        return sum(bool(made & self._explained) for made in requests) >= EXPLAINED * len(kind)

    def _note(self, slip: Slip | None) -> None:
        if slip and slip.name:
            self.slips.setdefault(*slip)

    def _changes_argument(self, call: RecordedCall, reply: bytes) -> bool:
        """Whether this wrong reply is to a test that wants the arguments left as they were."""
        if kind_of(call.request) is not ArgumentsAfter or kind_of(reply) is not Returned:
            return False
        before, due = (decode(self.codec, data) for data in (call.request, call.reply))
        return comparable(before.arguments) == comparable(getattr(due, "value", None))

    def _samples(self, calls: list[tuple[RecordedCall, bytes]]) -> list[Sample]:
        """Those of the calls that returned a value."""
        samples = []
        for call, reply in calls:
            request, *results = (
                decode(self.codec, data) for data in (call.request, reply, call.reply)
            )
            if type(request) is Call and all(isinstance(each, Returned) for each in results):
                samples.append(Sample(request.arguments, *(result.value for result in results)))
        return samples

    def _written(self, script: Script) -> str:
        link = Link(self.codec, bytes, {})
        for call in script:
            link.recent.append(Exchange(call.request))
            if may_change_an_object(link.decode(call.request)):
                link.method_calls.append(call.request)
            link.decode(call.reply)
        return printable(write_call(link, script[-1].request), 300)

    def _outcome(self, reply: bytes) -> Outcome:
        return outcome_of(self.codec, reply)
