"""From each submission's files to its result, in a fork of the judge."""

import contextlib
import os
import resource
import signal
import time
import traceback
from collections.abc import Generator, Iterable, Sequence
from operator import attrgetter
from pathlib import Path

import psutil

from grader.checking.values import printable
from grader.course.config import Assignment
from grader.course.solutions import as_submission, modules
from grader.course.stubs import read_stubs
from grader.errors import CannotGrade, Unreadable, UserError
from grader.judge.cache import Cache
from grader.judge.catalogue import Catalogue
from grader.judge.feedback import Feedback
from grader.judge.forks import count_cores, in_forks
from grader.judge.rehearsal import rehearse
from grader.judge.scoring import Attempt, Scoring
from grader.judge.suite import Suite
from grader.judge.variables import Variables
from grader.result import ExerciseResult, Result, Status, exact
from grader.sandbox.calls import CallServer
from grader.sandbox.launcher import Launcher
from grader.sandbox.notebook_run import NotebookRun
from grader.sandbox.probe import require_confinement
from grader.submissions.by_hand import HandMarked
from grader.submissions.files import Files
from grader.submissions.work import choose_work, without_the_course
from grader.system.timer import TimeUp

# A fork that computes, or does nothing at all, for so long is stuck, and is killed.
DEADLINES_BEFORE_KILL, REPORTING_SECONDS = 2, 60
IDLE_SECONDS = 0.01  # of CPU time; waiting for a kernel takes more
FORK_SECONDS = 5  # of CPU time; after that, a fork gets no further submission
LEAST_JUDGE_MB = 512  # for the tests, even where the student's code gets less


Job = tuple[str, Files] | tuple[str, Files, str | None]  # the arguments of `Judge.grade`


class Judge:
    """Holds all that does not depend on the student, ready for the forks to inherit."""

    secrets: Sequence[Path] = ()  # besides the course

    def __init__(
        self, assignment: Assignment, launcher: Launcher, hidden: bool, in_depth: bool, cache: Cache
    ) -> None:
        self.assignment, self.launcher = assignment, launcher
        self.hidden, self.in_depth = hidden, in_depth
        self.stubs = read_stubs(assignment)
        self.suite = Suite(assignment, self.stubs, hidden)
        self.catalogue = Catalogue(assignment, rehearse(self.suite, cache), cache)
        self._variables = None  # unless a fork may grade several students
        if self.suite.is_stateless:
            variables = Variables(assignment.root / "tests")
            if cache.remember("whether the state can be watched", variables.can_be_watched):
                self._variables = variables
        self._cache, self.secrets = cache, [cache.folder]
        self.max_score = sum(test.points for test in self.suite.tests)
        self.by_hand = HandMarked(assignment, wanted=hidden)
        launcher.wait_until_warm()

    def require_confinement(self, paths: Iterable[Path]) -> None:
        """Raise `UserError` if a student's code could read the course or these paths."""
        require_confinement(self.launcher, self.assignment, [*paths, *self.secrets])

    def require_full_marks_for_the_reference(self) -> None:
        """In a rehearsal it runs beside the tests, so it may pass one that no student could."""
        self._cache.remember("the reference as a student", self._grade_the_reference)

    def _grade_the_reference(self) -> None:
        result = self.grade("reference", as_submission(modules(self.assignment)))
        for exercise in result.exercises:
            for test in exercise.tests:
                if test.cause == "answer":  # it may break a rule that is meant only for students
                    raise UserError(
                        f"Nothing was graded, since {self.assignment.solutions} fails {test.name} "
                        f"of {exercise.name} when it runs as a student's work. Correct the test: "
                        "`grader verify` shows how it fails."
                    )

    def grade(self, student: str, files: Files, chosen: str | None = None) -> Result:
        """One student's result: for the `chosen` file, or else the one with their work."""
        (result,) = self.grade_all([(student, files, chosen)], jobs=1)
        return result

    def grade_all(
        self, submissions: Iterable[Job], jobs: int | None = None
    ) -> Generator[Result, None, None]:
        """Each student's result, as they finish. It forks, so run no threads meanwhile."""
        died = "The grader's process died, perhaps for lack of memory. Grade it again."
        for (student, *_), result in in_forks(
            lambda job: self._in_fork(*job), submissions, jobs or count_cores(), self._is_as_new
        ):
            yield result or self.without_score(student, "grader-error", died)

    def without_score(self, student: str, status: Status, *notes: str) -> Result:
        return Result(
            student=student,
            assignment=self.assignment.name,
            title=self.assignment.title,
            status=status,
            max_score=self.max_score,
            notes=[printable(note, 1000) for note in notes],
            feedback=self.assignment.feedback,
            visible_only=not self.hidden,
        )

    def _in_fork(self, student: str, files: Files, chosen: str | None = None) -> Result:
        self._limit_this_process()
        self._left_no_trace = False
        try:
            return self._grade(student, files, chosen)
        except Unreadable as cause:
            return self.without_score(student, "unreadable", str(cause))
        except CannotGrade as cause:
            return self.without_score(student, "grader-error", str(cause))
        except Exception as error:
            traceback.print_exc()
            cause_of_fault = f"{type(error).__name__}: {error}"
            note = f"The grader failed, through no fault of this submission ({cause_of_fault})."
            return self.without_score(student, "grader-error", note)
        finally:
            signal.alarm(0)  # see `_end_when_idle`

    def _is_as_new(self) -> bool:
        """Whether this fork may grade another student, which saves a quarter of the time."""
        return self._left_no_trace and not TimeUp.has_struck and time.process_time() < FORK_SECONDS

    def _grade(self, student: str, files: Files, chosen: str | None) -> Result:
        seconds = self.assignment.limits.submission_seconds
        if self.hidden:  # `check` may be looking at the course's own folder
            files = without_the_course(files, self.assignment)
        work = choose_work(files, self.assignment, self.stubs, chosen)
        run = NotebookRun(self.assignment, self.stubs, work.cells)
        run.answers = self.by_hand.labels(work)
        exercises, scoring = self._test(run, work.neighbours(files), seconds)
        notes, concerns = run.notes, scoring.concerns
        if run.seconds_left < 0:
            notes.append(f"Grading stopped at the limit of {seconds:g} seconds.")
            concerns.append("It reached the limit of time for one submission.")
        elif not run.has_ended:
            concerns.append("It ended its kernel on every attempt.")
        elif scoring.has_failed and run.has_workers:  # which the answers may need, and a fork lacks
            again, _ = self._test(run, work.neighbours(files), run.seconds_left, in_place=True)
            exercises = [max(pair, key=attrgetter("score")) for pair in zip(exercises, again)]
        result = self.without_score(student, "graded", *work.notes, *notes)
        result.exercises = exercises + self.by_hand.results(work, files, run.outputs)
        result.score = exact(sum(each.score or 0 for each in exercises))
        result.file, result.cells = work.file, work.cells
        result.concerns = work.concerns + concerns
        if exercises and all(each.is_unanswered for each in exercises) and not result.concerns:
            result.concerns.append("No exercise is answered. Is it the untouched handout?")
        if self._variables:
            self.suite.end_fixtures()
            self._left_no_trace = self._variables.are_unchanged()
        return result

    def _test(
        self, run: NotebookRun, files: Files, seconds: float, in_place: bool = False
    ) -> tuple[list[ExerciseResult], Scoring]:
        with run.kernel(self.launcher, files, seconds) as kernel:
            scoring = Scoring(self.suite, CallServer(kernel, in_place), run)
            attempts = scoring.best_attempts()
            exercises = [self._explained(scoring, attempt) for attempt in attempts]
        if self.assignment.feedback != "full":
            self._explain_visible_tests(run, files, attempts, exercises, in_place)
        return exercises, scoring

    def _explained(self, scoring: Scoring, attempt: Attempt) -> ExerciseResult:
        feedback = Feedback(scoring, self.catalogue, attempt)
        result = feedback.result()
        if self.assignment.feedback == "full":
            feedback.add_details(result, self.in_depth)
        return result

    def _explain_visible_tests(
        self,
        run: NotebookRun,
        files: Files,
        attempts: list[Attempt],
        results: list[ExerciseResult],
        in_place: bool,
    ) -> None:
        """Code that has seen hidden inputs may repeat them in all it says, so ask a new kernel."""
        failing = [
            (attempt, result)
            for attempt, result in zip(attempts, results)
            if not all(verdict.passed or verdict.hidden for verdict in result.tests)
        ]
        if failing:
            with run.kernel(self.launcher, files, run.seconds_left) as kernel:
                scoring = Scoring(self.suite, CallServer(kernel, in_place), run)
                for attempt, result in failing:
                    visible = scoring.attempt(attempt.exercise, attempt.set_up, hidden=False)
                    Feedback(scoring, self.catalogue, visible).add_details(result, self.in_depth)

    def _limit_this_process(self) -> None:
        """Tests and stand-ins work on the student's values, so the judge needs limits too."""
        limits = self.assignment.limits
        seconds = int(DEADLINES_BEFORE_KILL * limits.submission_seconds) + REPORTING_SECONDS
        memory = psutil.Process().memory_info().vms + max(limits.memory_mb, LEAST_JUDGE_MB) * 2**20
        # The memory's limit is only soft, since a test may set one of its own and then undo it.
        soft = memory, resource.getrlimit(resource.RLIMIT_AS)[1]
        for kind, most in {
            resource.RLIMIT_AS: soft,
            resource.RLIMIT_CPU: (seconds, seconds),
        }.items():
            with contextlib.suppress(ValueError):  # the limit is lower already, or macOS has none
                resource.setrlimit(kind, most)
        _end_when_idle(seconds)


def _end_when_idle(seconds: int) -> None:
    """End this process if it sleeps through a whole period. A long pause spans only one."""
    used = time.process_time()

    def check(*_: object) -> None:
        if time.process_time() - used < IDLE_SECONDS:
            os._exit(1)
        _end_when_idle(seconds)

    signal.signal(signal.SIGALRM, check)
    signal.alarm(seconds)
