"""The instructor's workflow, step by step, against local repositories."""

import csv
import json
import shutil
import sys
import zipfile
from types import SimpleNamespace

import pytest
from classes import COURSE, put
from github_mock import TOKEN, Repository, serve
from platform_support import SUBMISSIONS, Job, fresh_environment, log_commands
from support import REPO, notebook, run_grader, solved

from grader.course.config import load_assignment
from grader.errors import UserError
from grader.platforms import repositories as api
from grader.platforms.collect import Roster, collect_all, read_roster
from grader.release import github
from grader.release.bundle import write_release
from grader.release.course_copy import private_copy

WORKFLOW = REPO / ".github/workflows/grade.yml"
POLICY = "due = 2027-03-01T18:00:00-05:00\nlate = {percent_per_day = 10, grace_minutes = 5}\n"
EARLY, IN_GRACE, LATE = "2027-03-01T12:00:00Z", "2027-03-01T23:05:00Z", "2027-03-01T23:05:01Z"
RIGHT, WRONG = ({"bpe.ipynb": SUBMISSIONS[name]} for name in ("right", "wrong"))
SPY = """
import os
found = [name for name in os.environ if "TOKEN" in name or name.startswith("GITHUB_")]
try:
    with open({output!r}, "a") as file:
        file.write("forged=yes")
except OSError:
    pass
if found:
    decode = None
"""
needs_sandbox = pytest.mark.skipif(sys.platform != "linux", reason="only Linux confines a kernel")


@pytest.fixture(scope="module")
def school(tmp_path_factory):
    """A private course, its students' repositories, and the commit that should count for each."""
    folder = tmp_path_factory.mktemp("school")
    course = folder / "course"
    files = private_copy(load_assignment(REPO, "bpe"))
    table = b"[assignments.bpe]\n"
    files["course.toml"] = files["course.toml"].replace(table, table + POLICY.encode())
    files["decisions/bpe/extensions.csv"] = b"student,due\nExtended,2027-03-03 18:00 -05:00\n"
    names = ["backdated", "extended", "forced", "graced", "late", "spy", "unrecorded", "lost"]
    files["roster.csv"] = "\n".join(["username", *names, "unreachable"]).encode()
    write_release(files, course)

    repos = {name: Repository(folder / "github" / name) for name in names}
    spy = notebook(*solved(), SPY.format(output=str(folder / "temp/output")))
    github.build(load_assignment(course, "bpe"), repos["extended"].folder, modules=True)
    answers = {path.name: path.read_bytes() for path in course.glob("solutions/bpe/*.py")}
    commits = {
        "backdated": repos["backdated"].push(EARLY, WRONG),
        "extended": repos["extended"].push("2027-03-03T22:00:00Z", answers),
        "forced": repos["forced"].push(EARLY, WRONG),
        "graced": repos["graced"].push(IN_GRACE, RIGHT | {".gitattributes": b"* export-ignore"}),
        "spy": repos["spy"].push(EARLY, {"bpe.ipynb": spy}),
    }
    repos["backdated"].push("2027-03-01T13:00:00Z", RIGHT, branch="draft")
    for _ in range(5):  # so that the push that counts is on the third page
        repos["backdated"].push(LATE, RIGHT)
    repos["forced"].push(LATE, RIGHT, force=True)
    repos["late"].push(LATE, RIGHT)
    repos["lost"].push(EARLY, RIGHT)
    repos["lost"].activity[0]["after"] = "1" * 40
    with serve({f"org/bpe-{name}": repo for name, repo in repos.items()}) as address:
        env = {"GITHUB_API_URL": address, "no_proxy": "127.0.0.1"}
        yield SimpleNamespace(folder=folder, course=course, commits=commits, env=env)


@pytest.fixture(scope="module")
def workflow(school):
    context = {
        "inputs.assignment": "bpe",
        "vars.REPOSITORIES": "org/bpe",
        "secrets.STUDENT_REPOSITORIES_TOKEN": TOKEN,
        "github.event.repository.private": "true",
    }
    temp = school.folder / "temp"
    job = Job(WORKFLOW, school.course, temp, context=context, env=school.env)
    for step in ("Refuse to publish grades", "Collect the repositories"):
        ended = job.step(step)
        assert ended.returncode == 0, ended.stderr
    graded = job.step("Grade")
    assert graded.returncode == 1, graded.stdout  # for the repositories that were not collected
    return SimpleNamespace(job=job, temp=temp, log=graded.stdout, results=temp / "results")


def table(path):
    with path.open(encoding="utf-8-sig", newline="") as file:
        return {row["student"]: row for row in csv.DictReader(file)}


def collect(school, out, *options, prefix="org/bpe-", token=TOKEN):
    arguments = ["collect", "bpe", prefix, "--roster", "roster.csv", "--out", out, *options]
    return run_grader(*arguments, cwd=school.course, env=school.env | {"GH_TOKEN": token})


@needs_sandbox
def test_each_student_is_graded_on_their_last_push_in_time(workflow):
    grades = table(workflow.results / "grades.csv")
    assert {student: (row["status"], row["score"]) for student, row in grades.items()} == {
        "backdated": ("graded", "85"),
        "extended": ("graded", "100"),
        "forced": ("graded", "85"),
        "graced": ("graded", "100"),
        "spy": ("graded", "100"),
        "lost": ("grader-error", ""),
        "unreachable": ("grader-error", ""),
        "unrecorded": ("grader-error", ""),
    }
    assert "late" in workflow.log.partition("No submission")[2]


@needs_sandbox
def test_the_graded_commit_is_recorded(school, workflow):
    for student, commit in school.commits.items():
        result = json.loads((workflow.results / "students" / student / "result.json").read_bytes())
        assert commit in " ".join(result["notes"])


@needs_sandbox
def test_students_reach_neither_the_token_nor_the_runner(workflow):
    assert not workflow.job.output.read_bytes()
    assert TOKEN not in workflow.job.variables("Grade").values()
    for path in filter(lambda path: path.is_file(), workflow.temp.rglob("*")):
        assert TOKEN.encode() not in path.read_bytes()
    stop, resume = log_commands(workflow.log)
    assert workflow.log.startswith(stop)
    assert resume == stop.removeprefix("::stop-commands") + "::"


def test_late_days_take_later_pushes_with_their_time(school, tmp_path):
    assert collect(school, tmp_path, "--late-days", 1).returncode == 1
    rows = table(tmp_path / "submissions.csv")
    assert rows["late"]["submitted"] == rows["forced"]["submitted"] == "2027-03-01T23:05:01+00:00"
    again = collect(school, tmp_path)
    assert again.returncode == 2
    assert "not empty" in again.stderr


def test_a_bad_token_is_an_error_for_everyone_and_nobodys_missing_work(school, tmp_path):
    assert collect(school, tmp_path, token="expired").returncode == 1
    assert all("401" in row["error"] for row in table(tmp_path / "submissions.csv").values())


def test_a_huge_repository_is_cut_off_and_links_are_never_made(tmp_path, monkeypatch):
    repository = Repository(tmp_path / "repository")
    (repository.folder / "link").symlink_to(tmp_path)
    commit = repository.push(EARLY, {"zeros": bytes(2**20)})
    with serve({"org/one": repository}) as address:
        monkeypatch.setenv("GITHUB_API_URL", address)
        monkeypatch.setenv("no_proxy", "127.0.0.1")
        remote = api.Repository("org/one", TOKEN)
    (tmp_path / "whole.zip").write_bytes(remote.zipped(commit))
    with zipfile.ZipFile(tmp_path / "whole.zip") as whole:
        assert whole.namelist() == ["link", "zeros"]
    monkeypatch.setattr(api, "MAX_ZIP_BYTES", 1000)
    assert len(remote.zipped(commit)) == 1001


@pytest.fixture
def gather(tmp_path, monkeypatch):
    """Collects in this process, with a day's leeway. `gather.waits` has the seconds not slept."""

    def run(repositories, students, faults=()):
        assignment = load_assignment(put(tmp_path, COURSE), "sums")
        with serve({f"org/hw-{name}": repo for name, repo in repositories.items()}, faults) as url:
            monkeypatch.setenv("GITHUB_API_URL", url)
            roster = Roster(students, {"ta"}, [])
            rows, _ = collect_all(assignment, roster, "org/hw-", TOKEN, 1, tmp_path / "out")
        return {row.student: row for row in rows}

    run.waits = []
    monkeypatch.setenv("no_proxy", "127.0.0.1")
    monkeypatch.setattr(api, "sleep", run.waits.append)
    monkeypatch.setattr(api, "time", lambda: 1000)
    return run


def test_only_a_students_own_push_is_a_submission(gather, tmp_path):
    repos = {name: Repository(tmp_path / name) for name in ("ann", "bob", "cy", "dee", "team")}
    for repo in repos.values():
        repo.about["template_repository"] = {"name": "template"}
        repo.push("2027-02-01T00:00:00Z", {}, by="Ann", kind="branch_creation")
        repo.push("2027-02-01T00:00:20Z", {}, by="Ann")  # the platform's own files
    repos["dee"].about, repos["dee"].activity = {}, []
    authors = {"ann": "Ann", "cy": "cy", "dee": "dee", "team": "someone"}
    commits = {
        name: repos[name].push(EARLY, {}, by=by, kind="branch_creation")
        for name, by in authors.items()
    }
    for name, by in [
        ("ann", "TA"),
        ("ann", "prof"),
        ("bob", "prof"),
        ("cy", "cy-2"),
        ("dee", "ci[bot]"),
    ]:
        repos[name].push("2027-03-02T12:00:00Z", {}, by=by)
    rows = gather(repos, list(repos))
    assert {name: row.commit for name, row in rows.items()} == commits | {"bob": ""}
    assert rows["ann"].submitted == "2027-03-01T12:00:00+00:00" and not rows["bob"].error
    assert {name: row.concern for name, row in rows.items() if row.concern} == {
        "cy": "The last push, by cy-2, who is not on the roster, was left out.",
        "team": "The last push, by someone, who is not on the roster, counts.",
    }


def test_each_member_gets_their_groups_work(gather, tmp_path):
    repos = {name: Repository(tmp_path / name) for name in ("group-1", "group-3")}
    repos["group-1"].writers, repos["group-3"].writers = ["Ann", "bob", "dee"], ["cy", "dee"]
    first, third = (
        repo.push(EARLY, {"a": name.encode()}, by=repo.writers[0]) for name, repo in repos.items()
    )
    rows = gather(repos, ["ann", "bob", "cy", "dee", "onlooker"])
    assert [row.commit for row in rows.values()] == [first, first, third, "", ""]
    assert "several groups" in rows["dee"].error and "404" in rows["onlooker"].error


@pytest.mark.parametrize(
    ("faults", "waits", "error"),
    [
        ([(502, {}, "Bad"), (503, {}, "Bad")], [1, 2], ""),
        ([(500, {}, "Bad")] * 3, [1, 2], "HTTP 500: Bad"),
        ([(403, {"Retry-After": "7"}, "Slow down")], [7], ""),
        ([(403, {"X-RateLimit-Remaining": "0", "X-RateLimit-Reset": "1090"}, "")], [90], ""),
        ([(403, {}, "You have exceeded a secondary rate limit")], [60], ""),
        (
            [(429, {"Retry-After": "99999"}, "Come back tomorrow")],
            [],
            "HTTP 429: Come back tomorrow",
        ),
        ([(403, {}, "Protected by SAML")], [], "HTTP 403: Protected by SAML"),
    ],
)
def test_a_passing_fault_is_waited_out_and_any_other_has_githubs_reason(
    gather, tmp_path, faults, waits, error
):
    repository = Repository(tmp_path / "ann")
    commit = repository.push(EARLY, {})
    row = gather({"ann": repository}, ["ann"], faults)["ann"]
    assert (gather.waits, row.error.partition("collected: ")[2]) == (waits, error)
    assert row.commit == ("" if error else commit)


@pytest.mark.parametrize(
    "text",
    [
        "username,role\nOne,student\ntwo-2,\nthree,teacher\n",
        '\ufeff"identifier";"github_username"\r\n"7";"@two-2"\r\n"8";"one "\r\n"9";""\r\n',
    ],
)
def test_either_platforms_roster_is_read(text, tmp_path):
    (roster := tmp_path / "roster.csv").write_bytes(text.encode())
    students, _, (left_out,) = read_roster(roster)
    assert students == ["one", "two-2"]
    assert "line 4" in left_out


@pytest.mark.parametrize("text", ["name\none\n", "username\n", "username\n../one\n"])
def test_a_bad_roster_is_refused(text, tmp_path):
    (roster := tmp_path / "roster.csv").write_bytes(text.encode())
    with pytest.raises(UserError, match=r"roster\.csv"):
        read_roster(roster)


@pytest.mark.parametrize("step", ["Refuse to publish grades", "Collect the repositories"])
def test_the_workflow_stops_in_a_public_repository_or_without_a_token(step, school, tmp_path):
    context = {"vars.ASSIGNMENT": "bpe", "github.event.repository.private": "false"}
    ended = Job(WORKFLOW, school.course, tmp_path, context=context, env=school.env).step(step)
    assert ended.returncode == 1
    assert "private one" in ended.stdout or "GH_TOKEN" in ended.stderr


@pytest.mark.slow
def test_the_workflow_installs_the_engine_from_the_checkout(tmp_path):
    programs = fresh_environment(tmp_path / "python")
    ended = Job(WORKFLOW, REPO, tmp_path, programs).step("Install the grader")
    assert ended.returncode == 0, ended.stderr
    assert shutil.which("grader", path=programs)
