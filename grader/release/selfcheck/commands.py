"""What the student calls: `check`, and the lesson's experiments."""

import builtins
import functools
import textwrap
from collections.abc import Callable, Iterator
from types import FrameType, SimpleNamespace
from typing import Any

from grader.answers.search import Stub
from grader.answers.statements import defined_name
from grader.checking.proxy import Function, Link
from grader.checking.records import Failure
from grader.checking.skips import add_skipped_cause
from grader.release.selfcheck.data import restore_data
from grader.release.selfcheck.direct import DIRECT
from grader.release.selfcheck.experiment import FAILURES, Experiment, NotReady
from grader.release.selfcheck.guard import Guard, GuardedCallee
from grader.release.selfcheck.live import LiveNotebook
from grader.release.selfcheck.loader import Modules
from grader.release.selfcheck.visible import VisibleRun

EXPERIMENT_SECONDS = 20  # for each call of a student's function
PASS, FAIL, WAIT = "\x1b[32m✓\x1b[0m", "\x1b[31m✗\x1b[0m", "○"
CAVEAT = "These are only the visible tests. The hidden ones try many more inputs."


class Commands:
    """`check` and the experiments, for the notebook whose globals are `notebook`."""

    def __init__(self, notebook: dict[str, Any], plan: dict[str, Any], modules: Modules) -> None:
        self.modules, self.exercises = modules, plan["exercises"]
        self.stubs = {name: Stub(*fields) for name, fields in plan["stubs"].items()}
        self.live = LiveNotebook(notebook, self.stubs, plan["rules"] | {"data": list(plan["data"])})
        self.graded = self.live.as_graded()
        self.data, self.experiment = plan["data"], Experiment()
        restore_data(self.data)
        for name, stub in self.stubs.items():  # a toolkit's `from merge import merge` gets theirs
            module = modules.loaded.setdefault(stub.exercise, SimpleNamespace())
            setattr(module, name, functools.partial(self._call, name))
        for name, module in plan["experiments"].items():
            notebook[name] = self._experiment(getattr(modules.load(module), name))
        notebook["check"] = self.check

    def check(self, exercise: str | None = None, seconds: float | None = None) -> None:
        """Run the visible tests of an exercise, or sum up all. A call may take `seconds`."""
        exercise = getattr(exercise, "__name__", exercise)  # check(merge), without the quotes
        if exercise is not None and exercise not in [*self.exercises, *self.stubs]:
            print(f"There is no exercise {exercise!r}. Choose from: {', '.join(self.exercises)}.")
            return
        self._refresh()
        if exercise is None:
            for name in self.stubs.keys() - self.graded.answers.checked.keys():
                self.graded.answers.note_check(name)
            lines = [*(next(self._verdict(name, seconds)) for name in self.exercises), CAVEAT]
        else:
            name = exercise if exercise in self.exercises else self.stubs[exercise].exercise
            self.graded.answers.note_check(name)
            lines = list(self._verdict(name, seconds))
        print(*lines, sep="\n")

    def _refresh(self) -> None:
        restore_data(self.data)
        self.graded = self.live.as_graded()

    def run(self, exercise: str, seconds: float | None = None) -> VisibleRun:
        answers, seconds = self.graded.answers, seconds or self.exercises[exercise]["seconds"]
        add_cause = functools.partial(self._add_cause, self._names(exercise))
        run = VisibleRun(
            self.modules, exercise, self._callee(answers.found, seconds), self.stubs, add_cause
        )
        if not run.passed and exercise in answers.changed_since_check():
            callee = self._callee(answers.found | answers.checked, seconds)
            return VisibleRun(self.modules, exercise, callee, self.stubs, add_cause)
        return run

    def _add_cause(self, names: list[str], failure: Failure) -> object:
        graded = self.graded
        return add_skipped_cause(failure, names, graded.needs, graded.skipped, self.live.cells)

    def _callee(self, answers: dict[str, Any], seconds: float) -> GuardedCallee:
        namespace = self.graded.answers.namespaces["__main__"]

        def locate(frame: FrameType) -> str | None:
            return frame.f_code.co_name if frame.f_globals is namespace else None

        callee = GuardedCallee(DIRECT, answers, [namespace], locate)
        callee.guard = Guard(seconds)
        return callee

    def _names(self, exercise: str) -> list[str]:
        return [name for name, stub in self.stubs.items() if stub.exercise == exercise]

    def _verdict(self, exercise: str, seconds: float | None) -> Iterator[str]:
        """A headline, then the details."""
        about, names = self.exercises[exercise], self._names(exercise)
        is_skipped = any(defined_name(node) in names for _, _, node in self.graded.skipped)
        if not (is_skipped or self.graded.answers.written.keys() & names):
            wanted = ", ".join(f"`{name}`" for name in names)
            yield f"{WAIT} {exercise}: not started. Write {wanted}, run that cell, then check."
            return
        run = self.run(exercise, seconds)
        if run.passed and all(self.stubs[name].kind == "variable" for name in names):
            yield f"{PASS} {exercise}: the visible tests pass. They may check only the form."
        elif run.passed:
            yield from (f"{PASS} {exercise}: the visible tests pass.", CAVEAT)
        elif used := self._failing_helper(exercise, run, seconds):
            yield f"{WAIT} {exercise}: fix {used} first."
            yield f'This uses your {used}, which does not pass yet: see check("{used}").'
        else:
            failed = sum(report is not None for _, report in run.verdicts)
            tally = f"{failed} of {len(run.verdicts)} visible tests failed"
            yield f"{FAIL} {exercise}: {'it did not finish' if run.stopped else tally}."
            for title, report in run.verdicts:
                yield f"  {FAIL if report else PASS} {title}"
                yield from textwrap.indent(report or "", " " * 6).splitlines()
            if run.stopped:
                more = 10 * run.callee.guard.seconds
                yield f'If your code is only slow, try check("{exercise}", seconds={more:g}).'
            yield from run.explanation(about, *self.live.spare_copy())

    def _failing_helper(self, exercise: str, run: VisibleRun, seconds: float | None) -> str | None:
        """Another exercise for which the grader would use a stand-in. A handout has none."""
        needs = self.graded.needs.of(self._names(exercise)).values()
        read = {name for usage in needs for name in usage.reads}
        for used in self.exercises[exercise]["helpers"]:
            is_listed = used in self.exercises[exercise]["uses"]
            is_used = (run.callee.guard.mentioned if is_listed else read) & {*self._names(used)}
            if is_used and not self.run(used, seconds).passed:
                return str(used)
        return None

    def _experiment(self, function: Callable[..., object]) -> Callable[..., None]:
        @functools.wraps(function)
        def experiment(*arguments: Any, **keywords: Any) -> None:
            self._refresh()
            self.experiment = Experiment()
            try:
                picture = self.experiment.run(functools.partial(function, *arguments, **keywords))
            except NotReady as error:
                print(f"{WAIT} This experiment needs your {error}")
            except FAILURES as error:
                print(FAIL, "\n  ".join(self.experiment.explanation(error)))
            else:
                if picture is not None:
                    getattr(builtins, "display", print)(picture)

        return experiment

    def _call(self, name: str, /, *arguments: Any, **keywords: Any) -> Any:
        exercise, experiment = self.stubs[name].exercise, self.experiment
        if exercise not in experiment.ready and not self.run(exercise).passed:
            names = " and ".join(f"`{name}`" for name in self._names(exercise))
            raise NotReady(f'{names}. Run it again once check("{exercise}") passes.')
        experiment.ready.add(exercise)
        callee = self._callee(self.graded.answers.found, EXPERIMENT_SECONDS)
        callee.guard.heartbeat = experiment.show_progress
        link = Link(DIRECT, callee.reply, self.stubs)
        experiment.last_call = name, link, callee.guard
        return Function(link, name)(*arguments, **keywords)
