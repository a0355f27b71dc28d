"""Watching one call of a student's code line by line, within a count of steps."""

import reprlib
import sys
import traceback
from collections.abc import Callable, Collection, Iterator
from itertools import islice
from types import CodeType, FrameType
from typing import Any

from grader.inspection.scene import Moment
from grader.system.timer import TimeUp

# An edited loop may double a list on each turn, so a call's variables are weighed now and then.
STEPS_BETWEEN_WEIGHINGS, BYTES_PER_STEP = 8, 200
MOST_ROWS = 200
MOST_STOPPED_FRAMES = 4  # the endless loop may be in a caller of the function that is stopped


class _Short(reprlib.Repr):
    def repr_dict(self, table: dict[Any, Any], level: int) -> str:
        """In the dict's own order, which may be the very fault. `reprlib` would sort it."""
        rows = islice(table.items(), self.maxdict if level > 0 else 0)
        parts = [": ".join(self.repr1(part, level - 1) for part in row) for row in rows]
        return f"{{{', '.join(parts + ['...'] * (len(table) > len(parts)))}}}"


_short = _Short()
_short.maxlist = _short.maxtuple = _short.maxset = 12
_short.maxdict, _short.maxstring, _short.maxother = 6, 40, 40


class OutOfSteps(TimeUp):
    """A count of steps, unlike a clock, gives the same outcome on any machine.

    Raising this switches tracing off. If a bare `except:` swallows it, the loop would go on for
    ever, so `resume` is then given the frame that swallowed it.
    """

    def __init__(self, resume: Callable[[FrameType], None]) -> None:
        self._resume = resume

    def __del__(self) -> None:
        self._resume(sys._getframe(1))


class Watcher:
    """Follows only the exercise's own code, and not the answers to others that it calls."""

    counts_others = False  # slower, but needed where no judge can stop a loop in their code

    def __init__(self, locate: Callable[[FrameType], str | None], others: Collection[CodeType]):
        self._locate, self._others = locate, others
        self.places: dict[CodeType, str] = {}  # of each function seen; empty if it is not followed

    def run(self, call: Callable[[], bytes], most_steps: int, with_rows: bool) -> bytes:
        """Afterwards, `lines` has the step at which each last ran, and `rows` what each changed."""
        self.steps, self._most_steps, self._with_rows = 0, most_steps, with_rows
        self.lines: dict[tuple[CodeType, int], int] = {}
        self.entered: dict[CodeType, Moment] = {}  # each function, at its first line
        self.error: BaseException | None = None  # the latest
        self.stopped_in: list[Moment] = []  # if the steps ran out
        self.raised_at: Moment | None = None  # unless that was in code that is not followed
        self.rows: list[tuple[str, int, str]] = []
        self._frames: dict[FrameType, tuple[int, dict[str, str]]] = {}
        self._is_spent, earlier = False, sys.gettrace()
        sys.settrace(self._on_call)
        try:
            return call()
        finally:
            self._is_spent = False
            sys.settrace(earlier)

    def _on_call(self, frame: FrameType, *_: object) -> Any:
        if (code := frame.f_code) not in self.places:
            callers = (caller.f_code for caller, _ in traceback.walk_stack(frame))
            place = self._locate(frame) or ""
            is_helping_others = place and any(caller in self._others for caller in callers)
            self.places[code] = "" if is_helping_others else place
        if self._with_rows and self.places[code] and code.co_name.isidentifier():
            self.entered.setdefault(code, _moment(frame))
        return (
            self._on_step
            if self.places[code] or (self.counts_others and self._locate(frame))
            else None
        )

    def _on_step(self, frame: FrameType, event: str, value: Any) -> Any:
        is_followed = self.places[code := frame.f_code]
        if is_followed and self._with_rows and code.co_name.isidentifier():  # not a lambda
            self._add_row(frame)
        if event == "exception" and isinstance(value[1], Exception) and value[1] is not self.error:
            self.error, is_here = value[1], is_followed and not value[2].tb_next
            self.raised_at = _moment(frame) if is_here else None
        if event == "line":
            self.lines[code, frame.f_lineno] = self.steps = self.steps + 1
            if self.steps % STEPS_BETWEEN_WEIGHINGS == 0:
                weight = sum(map(sys.getsizeof, frame.f_locals.values()))
                self._is_spent |= max(self.steps, weight / BYTES_PER_STEP) > self._most_steps
            if self._is_spent:
                callers = islice(traceback.walk_stack(frame), MOST_STOPPED_FRAMES)
                self.stopped_in = [
                    _moment(one) for one, _ in callers if self.places.get(one.f_code)
                ]
                raise OutOfSteps(self._resume)
        return self._on_step

    def _resume(self, frame: FrameType) -> None:
        if self._is_spent and frame.f_code in self.places and self._locate(frame):
            frame.f_trace = self._on_step
            sys.settrace(self._on_call)

    def _add_row(self, frame: FrameType) -> None:
        if len(self.rows) < MOST_ROWS:
            line, before = self._frames.get(frame, (frame.f_code.co_firstlineno, {}))
            now = {name: _short.repr(value) for name, value in _variables(frame)}
            self._frames[frame] = frame.f_lineno, now
            if changes := [
                f"{name} = {now[name]}" for name in now if now[name] != before.get(name)
            ]:
                self.rows.append((self.places[frame.f_code], line, "; ".join(changes)))


def _variables(frame: FrameType) -> Iterator[tuple[str, object]]:
    """An object of the student's own class is shown by its attributes, as in `self.total`."""
    for name, value in frame.f_locals.items():
        if type(value).__module__ == frame.f_globals.get("__name__") and hasattr(value, "__dict__"):
            yield from ((f"{name}.{key}", part) for key, part in vars(value).items())
        elif not name.startswith("__"):
            yield name, value


def _moment(frame: FrameType) -> Moment:
    return Moment(frame.f_code, frame.f_lasti, dict(frame.f_locals), frame.f_globals)
