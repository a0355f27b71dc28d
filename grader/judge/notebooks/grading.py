"""The judge of an assignment that is written as notebooks."""

from collections.abc import Callable
from dataclasses import replace
from functools import partial
from itertools import chain
from pathlib import PurePosixPath

from grader.checking.records import Failure
from grader.course.config import Assignment
from grader.course.notebooks.records import Question, SourceNotebook
from grader.judge.causes import Causes
from grader.judge.grading import Judge
from grader.judge.notebooks import limits
from grader.judge.notebooks.code import needs
from grader.judge.notebooks.layout import choose, lay_out
from grader.judge.notebooks.sitting import Sitting
from grader.judge.notebooks.suite import Outcome, Test, collect
from grader.protocol.messages import Place
from grader.result import Cell, ExerciseResult, Result, Verdict, exact
from grader.sandbox.launcher import Launcher
from grader.submissions.by_hand import HandMarked
from grader.submissions.files import Files
from grader.submissions.work import Work, without_the_course

SOLUTION_SECONDS, UNMEASURED_SECONDS = 600, 120  # for each statement and each test
UNEVEN = "It fails only with the hidden tests, or with the grader's own seed."


class NotebookJudge(Judge):
    """Runs the solution first. That sets the limits, and shows which checks can be made here."""

    def __init__(self, assignment: Assignment, launcher: Launcher, hidden: bool, in_depth: bool):
        self.launcher, self.hidden, self.source = launcher, hidden, assignment.notebooks
        notebooks = self.source.notebooks
        self.tests = {name: collect(each, hidden) for name, each in notebooks.items()}
        self._visible = {
            name: _visible_tests(notebooks[name], self.tests[name]) for name in notebooks
        }
        self.max_score = sum(test.written.points for each in self.tests.values() for test in each)
        self.by_hand = HandMarked(assignment, wanted=hidden)
        self._data = self.source.read(self.source.data)
        self._private_data = self.source.read(self.source.private_data) if hidden else {}
        self._usual_skips: set[tuple[str, int]] = set()  # the solution's: a cell's source, a line
        self._in_place: dict[str, bool | None] = {}  # where the solution needs `Sitting.in_place`
        self.solution_notes: list[str] = []
        self.failed_by_solution: dict[Test, Outcome] = {}
        self.is_strict = hidden and self.source.has_solution
        seconds = SOLUTION_SECONDS if self.is_strict else UNMEASURED_SECONDS
        self.assignment = limits.generous(assignment, seconds)
        launcher.wait_until_warm()
        if self.is_strict:
            self.assignment = self._rehearse().apply(assignment)
        tests = chain(*self.tests.values(), *map(dict.values, self._visible.values()))
        self._has_own_checks = any(check.is_own for test in tests for check in test.plan.checks)

    def require_full_marks_for_the_reference(self) -> None:
        """The solution has run as a student's. Whoever fails a test that it fails is flagged."""

    def _rehearse(self) -> limits.Needs:
        used = limits.Needs()
        measure = partial(used.measure, {*self._data, *self._private_data})
        for name, notebook in self.source.notebooks.items():
            solution = solution_of(notebook)
            split = self.sit(name, solution, {}, measure=measure)
            if split.failed:  # a test may need what an earlier one did, which its fork has lost
                again = self.sit(name, solution, {}, measure=measure, in_place=True)
                split = again if again.failed < split.failed else split
            if split.has_run_in_place:
                self._in_place[name] = split.in_place
            plans = {test: test.plan for test, each in split.outcomes.items() if each.failure}
            for test in plans:
                test.unseal([])
            whole = self.sit(name, solution, {}) if plans else split
            for test, plan in plans.items():
                if whole.outcomes[test].failure:  # so the split is not to blame
                    test.plan = plan
                    self.failed_by_solution[test] = split.outcomes[test]
                else:
                    test.unseal(split.outcomes[test].unmet)
            self.solution_notes += [f"{name}: {note}" for note in split.run.notes]
            self._usual_skips |= {_statement(split, place) for place in split.run.skipped}
        return used

    def sit(
        self,
        name: str,
        work: Work,
        files: Files,
        settled: dict[Test, Outcome] | None = None,
        measure: Callable[..., None] | None = None,
        in_place: bool | None = None,
    ) -> Sitting:
        """Run the student's version of the notebook `name`, beside the assignment's data.

        With `settled`, the kernel sees nothing hidden, and only the other visible tests run.
        """
        is_visible = settled is not None
        tests = list(self._visible[name].values()) if is_visible else self.tests[name]
        lasting = {node for test in tests for node in test.relies_on}
        notebook = self.source.notebooks[name]
        if is_visible and notebook.students_seeding:
            notebook = replace(notebook, seeding=notebook.students_seeding)
        layout = lay_out(work.cells, notebook, lasting)
        sitting = Sitting(self.assignment, layout, tests, self.is_strict)
        sitting.outcomes |= settled or {}
        sitting.in_place = self._in_place.get(name, in_place)
        sitting.run.answers = None if is_visible else self.by_hand.labels(work, name)
        data = self._data
        if (self._private_data or notebook.students_seeding) and not is_visible:
            data = data | self._private_data
            sitting.tell_secrets()
        taken = {*data, *(str(folder) for path in data for folder in PurePosixPath(path).parents)}
        own = {
            path: content
            for path, content in work.neighbours(files).items()
            if path not in taken and data.keys().isdisjoint(map(str, PurePosixPath(path).parents))
        }
        sitting.sit(self.launcher, own | data, measure)
        for place in list(sitting.run.skipped):
            if place[0] in layout.questions or _statement(sitting, place) in self._usual_skips:
                del sitting.run.skipped[place]
        return sitting

    def _grade(self, student: str, files: Files, chosen: str | None) -> Result:
        if self.hidden:
            files = without_the_course(files, self.assignment)
        candidates = {chosen: files[chosen]} if chosen else files
        works, damaged = choose(candidates, self.source.notebooks)
        result = self.without_score(student, "graded", *damaged)
        result.concerns += ["A file could not be read."] * bool(damaged)
        for name in self.source.notebooks:
            if name in works:
                self._add_notebook(result, name, works[name], files)
            elif self.source.notebooks[name].questions:
                result.notes.append(f"{name} was not handed in.")
                result.concerns.append(f"{name} is missing.")
                missing = Outcome(0, Failure("missing", result.notes[-1], "Absent"))
                outcomes = dict.fromkeys(self.tests[name], missing)
                result.exercises += _exercises(outcomes, dict.fromkeys(outcomes, missing.failure))
                result.exercises += self.by_hand.results(Work(name, ".", []), {}, {}, name)
        result.file = ", ".join(work.file for work in works.values())
        result.score = exact(sum(exercise.score or 0 for exercise in result.exercises))
        self._left_no_trace = not self._has_own_checks  # no other code of the course runs here
        return result

    def _add_notebook(self, result: Result, name: str, work: Work, files: Files) -> None:
        for cell in work.cells if len(self.tests) > 1 else []:
            cell.label = f"{name}, {cell.label}"
        graded = shown = self.sit(name, work, files)
        if graded.failed and graded.has_run_in_place and name not in self._in_place:
            # A stray thread kept the tests out of forks, so one may have spoilt the next.
            forked = self.sit(name, work, files, in_place=False)
            graded.outcomes |= {test: Outcome() for test in graded.failed - forked.failed}
        failed = {test: each.failure for test, each in graded.outcomes.items() if each.failure}
        visible = self._visible[name]
        failures: dict[Test, Failure | None] = {
            test: failure for test, failure in failed.items() if graded.may_show(test)
        }
        # What is shown must come from a kernel that has seen nothing hidden.
        unexplained = (failed.keys() - failures) & visible.keys()
        if unexplained or graded.new_skips():
            settled = {
                visible[test]: graded.outcomes[test] for test in visible.keys() - unexplained
            }
            shown = self.sit(name, work, files, settled)
            for test in unexplained:
                uneven = None if test.is_hidden else Failure("wrong", UNEVEN)
                failures[test] = shown.outcomes[visible[test]].failure or uneven
        self._explain(shown, failures, failed)
        result.exercises += _exercises(graded.outcomes, failures)
        result.exercises += self.by_hand.results(work, files, graded.run.outputs, name)
        result.notes += work.notes + shown.run.notes
        result.cells += work.cells
        result.concerns += work.concerns
        if doubtful := [test.written.name for test in failed if test in self.failed_by_solution]:
            result.concerns.append(f"The solution, too, fails {', '.join(doubtful)}. Run verify.")
        lost = [test for test in failed if test.written.points]
        if ruled := [test.written.name for test in lost if failed[test].cause == "rule"]:
            result.concerns.append(
                f"{', '.join(ruled)} lost points to a limit, or a package or file it may not use."
            )
        if not graded.has_ended:
            result.concerns.append(f"{work.file} could not be run to its end.")

    def _explain(
        self, shown: Sitting, *groups: dict[Test, Failure] | dict[Test, Failure | None]
    ) -> None:
        """Add to each failure the skipped statement or the limit that it comes from."""
        found = {id(each): (test, each) for group in groups for test, each in group.items() if each}
        names = {test.written.name: [*needs(test.statements)] for test, _ in found.values()}
        causes = Causes(shown.run, names)
        causes.require_known_python({test.written.name: [each] for test, each in found.values()})
        for test, failure in found.values():
            causes.complete(test.written.name, failure)


def solution_of(notebook: SourceNotebook, is_blank: bool = False) -> Work:
    """The instructor's notebook as a submission, or else the handout as one."""
    marks = {question.cell: [question.title] for question in notebook.questions if question.tests}
    cells = [
        Cell(
            label=f"cell {index + 1}",
            source=cell.source if is_blank or cell.cell_type != "code" else code,
            is_code=cell.cell_type == "code",
            marks=marks.get(index, []),
        )
        for index, (cell, code) in enumerate(zip(notebook.handout.cells, notebook.solution))
    ]
    return Work("", ".", cells)


def _visible_tests(notebook: SourceNotebook, tests: list[Test]) -> dict[Test, Test]:
    """What students have of each test that is not wholly hidden: a part, or the test itself."""
    parts = {part.written: part for part in collect(notebook, hidden=False)}
    given = (test for test in tests if test.written in parts)
    return {test: parts[test.written] if test.written.hidden else test for test in given}


def _statement(sitting: Sitting, place: Place) -> tuple[str, int]:
    return sitting.run.cells[place[0]].source, place[1]


def _exercises(
    outcomes: dict[Test, Outcome], failures: dict[Test, Failure | None]
) -> list[ExerciseResult]:
    questions: dict[str, tuple[Question, list[Verdict]]] = {}
    for test, outcome in sorted(outcomes.items(), key=lambda item: item[0].question.cell):
        verdict = Verdict(
            name=test.written.name,
            title=test.written.name,
            hidden=test.is_hidden,
            passed=not outcome.failure,
            score=outcome.share * test.written.points,
            max_score=test.written.points,
            failure=failures.get(test),
            cause=outcome.failure.cause if outcome.failure else None,
        )
        questions.setdefault(test.question.name, (test.question, []))[1].append(verdict)
    exercises = []
    for name, (question, tests) in questions.items():
        if question.all_or_nothing and not all(test.passed for test in tests):
            tests = [test.model_copy(update={"score": 0}) for test in tests]
        score, most = sum(test.score for test in tests), sum(test.max_score for test in tests)
        exercises.append(
            ExerciseResult(
                name=name, title=question.title, score=score, max_score=most, tests=tests
            )
        )
    return exercises
