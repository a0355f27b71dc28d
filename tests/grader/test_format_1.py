"""A course, results, decisions and a handout that the first release made must work unchanged."""

import csv
import html
import json
import re
import shutil
import subprocess
import sys
import zipfile
from pathlib import Path

import pytest
from support import run_grader

STORED = Path(__file__).with_name("format_1")
FINAL_SCORES = {"101": "22", "102": "13", "103": "15", "104": "", "105": "7"}
IN_REPORTS = {
    "101": ["Clear names"],
    "102": ["mean([0.5])", "0.5 (or very nearly)", "one rounds down", "1 day late"],
    "103": ["read_temperatures('hill')", "name 'temperatures' is not defined", "Extension until"],
    "104": ["cut short or damaged"],
    "105": ["count only the hill's readings", "Marked by hand"],
}
EXPORT = ["export", "results", "--to", "canvas", "--gradebook", "Grades.csv"]


@pytest.fixture
def home(tmp_path):
    """A copy of the stored files, whose results know where their course is."""
    shutil.copytree(STORED, tmp_path, dirs_exist_ok=True)
    ledger = tmp_path / "results/gradebook.json"
    course = json.dumps(str(tmp_path / "course")).encode()
    ledger.write_bytes(ledger.read_bytes().replace(b'"COURSE"', course))
    return tmp_path


def grader(home, *arguments):
    run = run_grader(*arguments, cwd=home)
    assert run.returncode == 0, run.stdout + run.stderr
    return run.stdout


def grade(home, work, out="results"):
    return grader(home, "grade", "weather", work, "--out", out, "--course=course", "--no-sandbox")


def grades(home):
    rows = csv.DictReader((home / "results/grades.csv").read_text("utf-8-sig").splitlines())
    return {row["student"]: row for row in rows}


def assert_reports_are_whole(home):
    for student, phrases in IN_REPORTS.items():
        report = (home / "results/students" / student / "report.html").read_text("utf-8")
        text = html.unescape(re.sub(r"<[^>]*>", "", report))
        assert [phrase for phrase in phrases if phrase not in text] == []


def filled_handout():
    """The stored handout, with a right answer in place of each stub."""
    right = json.loads((STORED / "submissions/right_101_9001_weather.ipynb").read_bytes())
    answers = [cell["source"] for cell in right["cells"]]
    handout = json.loads((STORED / "handout/weather.ipynb").read_bytes())
    for cell in handout["cells"]:
        if "".join(cell["source"]).startswith(("def ", "class ", "frosty_days")):
            cell["source"] = answers.pop(0)
    assert answers == []
    return handout


def test_results_export_as_they_did_with_no_course_at_hand(home):
    shutil.rmtree(home / "course")
    grader(home, *EXPORT)
    assert (home / "results/canvas.csv").read_bytes() == (STORED / "exported.csv").read_bytes()
    with zipfile.ZipFile(home / "results/canvas-feedback.zip") as feedback:
        assert len(feedback.namelist()) == len(FINAL_SCORES)
        assert b"mean([0.5])" in feedback.read("report_102_9002_report.html")


def test_grading_a_straggler_keeps_the_other_students_whole(home):
    shutil.copy(home / "submissions/right_101_9001_weather.ipynb", home / "106.ipynb")
    for report in home.glob("results/students/*/report.html"):
        report.unlink()  # so that today's engine must write it from the stored result
    grade(home, "106.ipynb")
    after = grades(home)
    assert after.pop("106")["score"] == "20"
    assert after == grades(STORED)
    assert {student: row["score"] for student, row in after.items()} == FINAL_SCORES
    assert_reports_are_whole(home)
    for student in FINAL_SCORES:
        for name in ("result.json", "work.html", "work.py"):
            path = Path("results/students", student, name)
            assert (home / path).read_bytes() == (STORED / path).read_bytes()


def test_a_full_regrade_gives_the_same_scores(home):
    assert "Graded 5, unchanged 0." in grade(home, "submissions")
    assert grades(home) == grades(STORED)
    assert_reports_are_whole(home)
    grader(home, *EXPORT)
    assert (home / "results/canvas.csv").read_bytes() == (STORED / "exported.csv").read_bytes()


def test_the_course_verifies_and_releases(home):
    assert "Verified." in grader(home / "course", "verify")
    grader(home / "course", "release", "weather", "--for", "notebook", "--out", "new")
    assert b"def read_temperatures" in (home / "course/new/weather.ipynb").read_bytes()


def test_the_filled_handout_passes_its_own_checks(tmp_path):
    cells = [cell for cell in filled_handout()["cells"] if cell["cell_type"] == "code"]
    program = "import json, sys\nfor cell in json.load(sys.stdin): exec(''.join(cell['source']))"
    run = subprocess.run(
        [sys.executable, "-X", "utf8", "-c", program],
        input=json.dumps(cells),
        cwd=tmp_path,
        capture_output=True,
        encoding="utf-8",
    )
    assert (run.returncode, run.stderr) == (0, "")
    assert run.stdout.count("the visible tests pass") >= 4, run.stdout
    assert "✗" not in run.stdout


def test_the_filled_handout_gets_full_marks_and_no_notes(home):
    shutil.rmtree(home / "course/decisions")
    (home / "filled.ipynb").write_text(json.dumps(filled_handout()), encoding="utf-8")
    grade(home, "filled.ipynb", out="new")
    result = json.loads((home / "new/students/filled/result.json").read_bytes())
    assert (result["score"], result["max_score"]) == (20, 20)
    assert result["notes"] == result["concerns"] == []
