"""Sending submissions to a Dask cluster's workers, and collecting their results."""

import itertools
import subprocess
import threading
import uuid
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from multiprocessing.connection import Connection
from pathlib import Path
from typing import Any, cast

from grader.cluster.worker import Settings, start_judge, versions
from grader.errors import UserError
from grader.judge.grading import Judge
from grader.release.course_copy import private_copy
from grader.result import Result
from grader.submissions.files import Files

try:
    import distributed
except ModuleNotFoundError as error:
    raise UserError('--scheduler needs Dask. In a clone, run: pip install ".[dask]"') from error

QUEUED_PER_THREAD = 4  # enough to keep every thread busy, and few enough for memory to stay flat


@dataclass
class Judges(distributed.WorkerPlugin):
    """On each worker, a judge for each of its threads, kept warm between submissions.

    A judge forks, which a process full of threads must not, so each is a process of its own.
    """

    settings: Settings

    def setup(self, worker: distributed.Worker) -> None:
        self.judges: dict[int, tuple[subprocess.Popen[bytes], Connection]] = {}  # by thread

    def teardown(self, worker: distributed.Worker) -> None:
        for process, pipe in self.judges.values():
            pipe.close()
            process.wait()

    def grade(self, student: str, files: Files) -> Result:
        thread = threading.get_ident()
        if thread not in self.judges or self.judges[thread][0].poll() is not None:
            self.judges[thread] = start_judge(self.settings)
        _, pipe = self.judges[thread]
        pipe.send((student, files))
        outcome: Result | UserError = pipe.recv()
        if isinstance(outcome, UserError):
            raise outcome
        return outcome


def grade_on_cluster(
    address: str,
    judge: Judge,
    submissions: Iterator[tuple[str, Files]],
    secrets: Sequence[Path] | None,
) -> Iterator[Result]:
    """As `judge.grade_all`. Each worker proves its confinement, unless `secrets` is None."""
    assignment, name = judge.assignment, f"grader-{uuid.uuid4().hex}"
    secrets = secrets and [path.resolve() for path in (*secrets, assignment.solutions)]
    settings = Settings(assignment.name, private_copy(assignment), secrets, versions())
    try:
        client = distributed.Client(address, set_as_default=False)
    except (OSError, ValueError) as error:
        raise UserError(f"No Dask scheduler answers at {address}: {error}") from error
    with client:
        client.register_plugin(Judges(settings), name=name)
        running = distributed.as_completed(loop=client.loop)
        students: dict[Any, str] = {}

        def top_up() -> None:
            room = QUEUED_PER_THREAD * max(1, sum(client.nthreads().values())) - len(students)
            for student, files in itertools.islice(submissions, max(room, 0)):
                future = client.submit(_grade, name, (student, files), pure=False, retries=2)
                students[future] = student
                running.add(future)

        try:
            top_up()
            for future in running:
                yield _result(future, students.pop(future), judge)
                top_up()
        finally:
            client.cancel(list(students))
            client.unregister_worker_plugin(name)


def _grade(plugin: str, submission: tuple[str, Files]) -> Result:
    return cast(Judges, distributed.get_worker().plugins[plugin]).grade(*submission)


def _result(future: "distributed.Future[Result]", student: str, judge: Judge) -> Result:
    try:
        return future.result()
    except UserError as error:
        raise UserError(f"On a worker: {error}") from error
    except Exception as error:
        note = f"The cluster could not grade it ({type(error).__name__}: {error})."
        return judge.without_score(student, "grader-error", note)
