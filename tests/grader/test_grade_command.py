"""`grader grade`: nothing lost, and nothing done twice."""

import io
import json
import os
import shutil
import signal
import stat
import subprocess
import sys
import tarfile
import time
from contextlib import suppress
from pathlib import Path
from types import SimpleNamespace

import pytest
import toy
from classes import COURSE, HALF_RIGHT, RIGHT, put, table, tree
from support import notebook, run_grader

from grader.course.config import load_assignment
from grader.errors import UserError
from grader.gradebook import store
from grader.gradebook.class_run import grade_class
from grader.gradebook.export import export_grades
from grader.gradebook.fingerprint import course_digest
from grader.judge.collection import collect
from grader.protocol.messages import RunNotebook, Shown
from grader.sandbox.client import execute

CLASS = {
    "class/=ann.ipynb": notebook("%matplotlib inline", RIGHT.decode()),
    "class/bob/double.py": HALF_RIGHT,
    "class/cy.zip": b"not a zip",
}
GRADE = ("grade", "sums", "class", "--out", "out")


def grade(folder, *options, code=0, env=None):
    run = run_grader(*GRADE, *options, cwd=folder, env=env)
    assert run.returncode == code, run.stderr
    return run


def scores(folder):
    return {row[0]: row[2] for row in table(folder / "out/grades.csv")[1:]}


def test_a_term(tmp_path):
    out = put(tmp_path, COURSE | CLASS) / "out"
    said = grade(tmp_path).stdout
    assert said.startswith("Named files and folders: 3 students; 0 decisions files; times for 0.")
    assert "4 / 10" in said
    assert table(out / "grades.csv") == [
        ["student", "status", "score", "max_score", "double"],
        ["'=ann", "graded", "10", "10", "10"],
        ["bob", "graded", "4", "10", "4"],
        ["cy", "unreadable", "", "10", ""],
    ]
    assert stat.S_IMODE(out.stat().st_mode) == 0o700
    assert json.loads((out / "students/cy/result.json").read_bytes())["score"] is None
    work = (out / "students/=ann/work.py").read_bytes()
    assert RIGHT in work and compile(work, "work.py", "exec")

    # Decisions need no grading, and so none of the heavy libraries.
    marks = "student,points,comment,submitted\nbob,3,Good essay,2027-03-02 08:00\n'=ann,-1,,\n"
    put(tmp_path, {"marks.csv": marks})
    run = grade(tmp_path, "--decisions", "marks.csv", env={"PYTHONPROFILEIMPORTTIME": "1"})
    imported = {line.split("|")[-1].strip() for line in run.stderr.splitlines()}
    assert "pydantic" in imported
    assert not imported & {"pytest", "hypothesis", "nbformat", "nbclient"}
    assert "Graded 0, unchanged 3" in run.stdout and "bob: 4 -> 6" in run.stdout
    report = (out / "students/bob/report.html").read_text(encoding="utf-8")
    assert "Good essay" in report and "1 day late" in report

    # A resubmission keeps its decisions, with one penalty; who is left out of a run stays.
    put(tmp_path, {"class/bob/double.py": RIGHT})
    (tmp_path / "class/=ann.ipynb").unlink()
    said = grade(tmp_path).stdout
    assert "Graded 1, unchanged 1" in said and "moved (1):\n  - bob: 6 -> 12" in said
    assert scores(tmp_path) == {"'=ann": "9", "bob": "12", "cy": ""}

    # Changed tests regrade everybody at hand, and mark the others.
    tests = "tests/hidden/sums/test_double.py"
    put(tmp_path, {tests: COURSE[tests].replace("points(6)", "points(16)")})
    said = grade(tmp_path).stdout
    assert "Graded 2, unchanged 0" in said and said.count("earlier course or grader") == 1


def test_a_run_counts_the_times_from_every_source_and_names_a_sheet_it_may_misread(tmp_path):
    times = {
        "class/submissions.csv": "student,submitted\nbob,2027-03-01 08:00\n",
        "decisions/sums/a.csv": "student,submitted\nBOB,2027-03-01 09:00\nCy,2027-03-01 09:00\n",
        "decisions/sums/b.csv": "student,comment\rbob,Très bien".encode("mac-roman"),
    }
    said = grade(put(tmp_path, COURSE | CLASS | times)).stdout
    assert "3 students; 2 decisions files; times for 2." in said
    assert f"save as CSV UTF-8 (1):\n  - {tmp_path / 'decisions/sums/b.csv'}" in said


@pytest.fixture(scope="module")
def unbroken(tmp_path_factory):
    nap = b"import time\ntime.sleep(0.1)\n"
    work = {f"class/s{index}.py": nap + [RIGHT, HALF_RIGHT][index % 2] for index in range(6)}
    folder = put(tmp_path_factory.mktemp("course"), COURSE | work)
    grade(folder, "--jobs", "3")
    files = tree(folder / "out")
    shutil.rmtree(folder / "out")
    return folder, files


def test_a_stopped_run_is_finished_by_the_same_command(unbroken):
    folder, expected = unbroken
    command = [sys.executable, "-P", "-m", "grader", *GRADE, "--jobs", "1"]
    for stop in signal.SIGKILL, signal.SIGINT:
        saved = len(list(folder.glob("out/students/*/submission.json")))
        with subprocess.Popen(
            command,
            cwd=folder,
            start_new_session=True,
            stderr=subprocess.PIPE,
            preexec_fn=lambda: signal.signal(signal.SIGINT, signal.SIG_DFL),  # `&` ignores it
        ) as process:
            while len(list(folder.glob("out/students/*/submission.json"))) == saved:
                assert process.poll() is None
                time.sleep(0.005)
            os.killpg(process.pid, stop)
            assert b"Traceback" not in process.communicate(timeout=60)[1]
        assert process.returncode in (-signal.SIGKILL, 130)
    assert not (folder / "out/grades.csv").exists()
    refused = run_grader(
        "export", "out", "--to", "canvas", "--gradebook", "course.toml", cwd=folder
    )
    assert "no finished run" in refused.stderr

    # As if the power had failed too, before the disk had caught up.
    next(folder.glob("out/students/*/result.json")).write_bytes(b"")
    assert "unchanged 0" not in grade(folder).stdout
    assert tree(folder / "out") == expected


def test_a_result_that_cannot_be_saved_ends_the_run_while_forks_wait(tmp_path):
    hidden = """import pytest
@pytest.mark.points(1)
def test_more(student):
    "With a hidden test, the forks are kept."
    assert student.double([3]) == [6]"""
    files = {f"class/{name}.ipynb": toy.RIGHT for name in "abcdefgh"}
    toy.write_course(tmp_path, files | {"tests/hidden/toy/test_double.py": hidden})
    command = [sys.executable, "-P", "-m", "grader", "grade", "toy", "--out", "out", "--no-sandbox"]
    subprocess.run([*command, "class/a.ipynb"], cwd=tmp_path, check=True)
    (tmp_path / "out/students/d/result.json").mkdir(parents=True)
    ended = subprocess.run(
        [*command, "class", "--jobs", "2"], cwd=tmp_path, capture_output=True, timeout=120
    )
    assert ended.returncode == 2 and ended.stderr.startswith(b"Error: Could not write")


def test_ctrl_c_while_a_notebook_runs_is_not_taken_for_a_dead_kernel():
    def interrupted():
        yield Shown(0, "text/plain", "so far")
        signal.raise_signal(signal.SIGINT)

    kernel = SimpleNamespace(send=lambda *_: None, control=None)
    usual = signal.signal(signal.SIGINT, signal.default_int_handler)
    with pytest.raises(KeyboardInterrupt):
        try:
            execute(kernel, RunNotebook([], {}, 1.0, False, {}, [], True, []), interrupted())
        finally:
            signal.signal(signal.SIGINT, usual)


def test_a_repository_that_could_not_be_collected_is_an_error_until_it_can(tmp_path):
    put(tmp_path, COURSE | {"class/submissions.csv": "student,error\nann,No access\n"})
    assert "No access" in grade(tmp_path, code=1).stdout
    assert store.saved_records(tmp_path / "out")["ann"].work == ""
    record = "student,submitted\nann,2027-03-03T12:00:00Z\n"
    put(tmp_path, {"class/submissions.csv": record, "class/ann/hw.py": RIGHT})
    grade(tmp_path)
    assert scores(tmp_path) == {"ann": "8"}
    (tmp_path / "class/submissions.csv").unlink()
    grade(tmp_path)
    assert scores(tmp_path) == {"ann": "8"}


def standings(folder, *paths, name="sums", course=""):
    assignment = load_assignment(folder / course, name)
    run = grade_class(assignment, [folder / path for path in paths], folder / "results")
    return {row.grade.student: (row.grade.score, " ".join(row.remarks)) for row in run.standings}


def test_new_work_is_flagged_beside_an_old_decision_and_does_not_keep_the_old_time(tmp_path):
    marks = {"decisions/sums/a.csv": "student,points,notes\nann,-1,\n"}
    files = {"class/HW_ann_attempt_2027-03-02-08-00-00_hw.py": HALF_RIGHT, "ann.py": HALF_RIGHT}
    put(tmp_path, COURSE | marks | files)
    assert standings(tmp_path, "class") == standings(tmp_path, "ann.py") == {"ann": (2, "")}
    put(tmp_path, {"ann.py": RIGHT})
    for _ in range(2):  # the flags outlast the run that raised them
        score, remarks = standings(tmp_path, "ann.py")["ann"]
        assert score == 9 and "earlier work" in remarks and "came in is not known" in remarks
    book = put(tmp_path, {"b.csv": "Username,Small sums [Total Pts: 10] |1\nann,\n"}) / "b.csv"
    exported = export_grades([tmp_path / "results"], "blackboard", book)
    assert exported.columns[0].concerns == ["ann: decided for earlier work"]
    put(tmp_path, {"decisions/sums/a.csv": "student,points,notes\nann,-1,still so\n"})
    assert "earlier work" not in standings(tmp_path, "ann.py")["ann"][1]


def test_an_override_from_the_first_release_is_tied_to_the_work_that_was_stored(tmp_path):
    shutil.copytree(Path(__file__).with_name("format_1"), tmp_path, dirs_exist_ok=True)
    right, overridden = (next(tmp_path.glob(f"submissions/*_{user}_*")) for user in (101, 105))
    overridden.write_bytes(right.read_bytes())
    found = standings(tmp_path, right, overridden, name="weather", course="course")
    assert found["101"] == (22, "")
    assert found["105"][0] == 7 and "earlier work" in found["105"][1]


def test_odd_files_get_no_wrong_score_and_a_shared_folder_shows_nothing(tmp_path):
    packed = io.BytesIO()
    with tarfile.open(fileobj=packed, mode="w") as archive:
        archive.add(put(tmp_path, {"double.py": RIGHT}) / "double.py", "double.py")
    stub = COURSE["exercises/sums/double.py"]
    files = {"c/ann.tar": packed.getvalue(), "c/bob/__init__.py": "", "c/bob/double.py": stub}
    put(tmp_path, COURSE | files | {"c/cy/__init__.py": "", "c/cy/double.py": RIGHT})
    out = put(tmp_path / "results", {"canvas.csv": "mine"})
    found = standings(tmp_path, "c")
    assert [score for score, _ in found.values()] == [None, 0, 10]
    assert "ann.tar" in found["ann"][1] and "empty" not in found["cy"][1]
    ours = {path for path in out.iterdir() if path.name not in ("canvas.csv", ".lock")}
    assert len(ours) == 4 and not any(path.stat().st_mode & 0o077 for path in ours)


@pytest.mark.parametrize(
    ("name", "function"),
    [
        ("tests/hidden/test_double.py", "test_more"),
        ("tests/hidden/sums/double_tests.py", "test_negative"),
        ("tests/hiden/sums/test_double.py", "test_negative"),
        ("tests/hidden/sums/test_double.py", "check_more"),
        ("tests/hidden/sums/test_double.py", "test_negative"),
    ],
)
def test_a_test_that_would_never_run_is_refused(tmp_path, name, function):
    test = COURSE["tests/hidden/sums/test_double.py"].replace("test_negative", function)
    put(tmp_path, COURSE | {name: COURSE.get(name, "") + test})
    with pytest.raises(UserError, match=rf"{name}, line \d+: {function} would never run"):
        collect(load_assignment(tmp_path, "sums"), hidden=True, plugin=object())


def test_a_folder_in_other_use_is_refused_and_left_alone(tmp_path):
    out = put(tmp_path, COURSE | CLASS | {"out/grades.csv": "mine"}) / "out"
    with store.locked(out):
        assert "Another run" in grade(tmp_path, code=2).stderr
    with pytest.raises(UserError, match="would be overwritten"):
        store.claim(out, "sums")
    store.write(out, store.LEDGER, store.Ledger(assignment="other"))
    assert "results of other" in grade(tmp_path, code=2).stderr
    assert (out / "grades.csv").read_bytes() == b"mine"


def test_a_full_disk_leaves_the_old_file(tmp_path, monkeypatch):
    def fill_up(path, content):
        with path.open("wb") as stream:
            stream.write(content[:1])
        raise OSError(28, "No space left on device")

    store.write(tmp_path, "grades.csv", "old")
    monkeypatch.setattr(Path, "write_bytes", fill_up)
    with pytest.raises(UserError, match=r"No space left.*same command again"):
        store.write(tmp_path, "grades.csv", "new")
    assert (tmp_path / "grades.csv").read_bytes() == b"old"


def test_the_fingerprint_follows_all_that_can_change_a_result_and_nothing_else(tmp_path):
    toml = COURSE["course.toml"].replace("due =", 'data = ["d.txt"]\ndescribe = "d.py"\ndue =')
    base = COURSE | {"course.toml": toml, "d.txt": "", "d.py": ""}

    def fingerprint(change):
        with suppress(FileNotFoundError):
            shutil.rmtree(tmp_path / "course")
        return course_digest(load_assignment(put(tmp_path / "course", base | change), "sums"))

    files = [*base.keys() - {"course.toml"}, "solutions/sums/mistakes/m.py", "tests/conftest.py"]
    settings = ['feedback = "score"', "limits = { memory_mb = 99 }"]
    changes = [
        *({name: "# changed"} for name in files),
        *({"course.toml": toml.replace("due =", f"{setting}\ndue =")} for setting in settings),
        {"course.toml": f"seed = 1\n{toml}"},
    ]
    assert len({fingerprint(change) for change in [{}, *changes]}) == len(changes) + 1
    for harmless in (
        {"course.toml": toml.replace("2027-03", "2027-04").replace("= 10", "= 5")},
        {"solutions/sums/__pycache__/double.pyc": "x", "solutions/other/x.py": "x"},
    ):
        assert fingerprint(harmless) == fingerprint({})


def test_a_script_can_grade_a_class_and_export_it(tmp_path, capsys):
    book = "Student,ID,SIS Login ID,Section,Small sums (8)\nBob,12,bob,A,\n"
    put(tmp_path, COURSE | CLASS | {"book.csv": book})
    assignment, out, steps = load_assignment(tmp_path, "sums"), tmp_path / "out", []

    def run():
        return grade_class(
            assignment, [tmp_path / "class"], out, progress=lambda *step: steps.append(step)
        )

    first, second = run(), run()
    expected = {"=ann": 10, "bob": 4, "cy": None}
    assert {grade.student: grade.score for grade, *_ in first.standings} == expected
    assert (first.graded, first.unchanged, first.previous_scores) == (3, 0, {})
    assert (second.graded, second.unchanged, second.previous_scores) == (0, 3, expected)
    assert steps == [(0, 3), (1, 3), (2, 3), (3, 3)]

    exported = export_grades([out], "canvas", tmp_path / "book.csv")
    (column,) = exported.columns
    assert (column.outcomes, column.unmatched) == ({"Entered": ["12 Bob"]}, ["=ann", "cy"])
    assert table(exported.upload)[1] == ["Bob", "12", "bob", "A", "4"]
    assert capsys.readouterr().out == ""
