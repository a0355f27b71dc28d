"""From each LMS's zip to its filled-in gradebook."""

import shutil
import zipfile

import pytest
from classes import COURSE, HALF_RIGHT, RIGHT, put, table, zipped
from click.testing import CliRunner
from support import notebook, run_grader

from grader.cli.export import export
from grader.course.config import load_assignment
from grader.errors import UserError
from grader.gradebook.class_run import grade_class

CANVAS_ZIP = {
    "leeann_11_901_hw.ipynb": notebook(RIGHT.decode()),
    "leeann_LATE_12_902_double-1.py": b"from helper import twice\ndef double(n): return twice(n)\n",
    "leeann_LATE_12_903_helper-1.py": b"def twice(n): return abs(2 * n)\n",
    "王伟_13_904_hw.ipynb": b"%PDF-1.7",
    "excused_14_905_hw.py": RIGHT,
    "dropped_19_906_hw.py": RIGHT,
}
CANVAS = """\
Student,ID,SIS User ID,SIS Login ID,Section,Essay (7),Small sums (8),Current Score
,,,,,,Manual Posting,
    Points Possible,,,,,10.00,25.00,(read only)
"Lee, Ann",11,s1,ann1,A,9.00,,90
"Lee, Ann",12,s2,ann2,A,8.00,3.00,80
"王, 伟",13,s3,wei,A,7.00,,70
"Excused, Ed",14,s4,ed,A,6.00,EX,60
=1+1,15,s5,absent,A,5.00,1.50,50
"""
FILLED = [
    ["Student", "ID", "SIS User ID", "SIS Login ID", "Section", "Small sums (8)"],
    ["Points Possible", "", "", "", "", "25"],
    ["Lee, Ann", "11", "s1", "ann1", "A", "25"],
    ["Lee, Ann", "12", "s2", "ann2", "A", "10"],
    ["王, 伟", "13", "s3", "wei", "A", ""],
    ["Excused, Ed", "14", "s4", "ed", "A", "EX"],
    ["=1+1", "15", "s5", "absent", "A", "1.5"],
]
MOODLE_ZIP = {
    "Zoë OBrien_21_assignsubmission_file/hw.zip": zipped({"hw/double.py": RIGHT}),
    "Иван Петров_22_assignsubmission_file/hw.py": HALF_RIGHT,
    "Sam Zero_23_assignsubmission_file/hw.py": b"def double(n): return None\n",
    "Group A_24_assignsubmission_file/hw.py": RIGHT,
}
MOODLE = """\
Identifier,Full name,Email address,Status,Grade,Maximum Grade,Last modified (grade)
Participant 21,Zoë O'Brien,zoe@example.edu,Submitted,,50.00,-
Participant 22,Иван Петров,ivan@example.edu,Submitted,,50.00,-
Participant 23,Sam Zero,sam@example.edu,Submitted,,50.00,-
Participant 24,Not Group,not@example.edu,No submission,,50.00,-
"""
GERMAN = (
    MOODLE.replace("Identifier,Full name,Email address", "ID,Vollständiger Name,E-Mail-Adresse")
    .replace("Grade,Maximum Grade,Last modified (grade)", "Bewertung,Bestwertung,Zuletzt geändert")
    .replace("Participant ", "Teilnehmer/in")
    .replace(",", ";")
    .replace("50.00", "50,00")
)
CLONES = {"hw-1-octo-cat/hw.py": RIGHT, "hw-1-ann2/hw.py": HALF_RIGHT, "hw-1-cat/hw.py": RIGHT}


@pytest.fixture(scope="module")
def graded(tmp_path_factory):
    folder, done = put(tmp_path_factory.mktemp("course"), COURSE), {}

    def results(name, files):
        if name not in done:
            put(folder, {f"{name}.zip": zipped(files)})
            assignment = load_assignment(folder, "sums")
            done[name] = grade_class(assignment, [folder / f"{name}.zip"], folder / name)
        return folder / name

    return results


def run_export(out, platform, content, *options):
    download = put(out.parent, {"download.csv": content}) / "download.csv"
    arguments = [out, "--to", platform, "--gradebook", download, *options]
    return CliRunner().invoke(export, list(map(str, arguments)), catch_exceptions=False).output


def test_canvas(graded):
    out = graded("canvas", CANVAS_ZIP)
    excel = CANVAS.replace(",", ";").replace("; ", ", ").replace(".", ",").replace("\n", "\r\n")
    for content in CANVAS, excel.encode("utf-8-sig"), excel.replace(";", "\t").encode("utf-16"):
        said = run_export(out, "canvas", content)
        assert table(out / "canvas.csv") == FILLED
    assert "No score yet (1):\n  - 13 王, 伟" in said
    assert "No submission (1):\n  - 15 =1+1" in said
    assert "--roster (1):\n  - 19 dropped" in said
    with zipfile.ZipFile(out / "canvas-feedback.zip") as reports:
        assert len(reports.namelist()) == 4
        sent = reports.read("report_12_903_report.html")
    assert sent == (out / "students/12/report.html").read_bytes()

    unclear = CANVAS.replace("Small sums", "Homework")
    with pytest.raises(UserError, match=r"--column with one of: Essay \(7\); Homework \(8\)"):
        run_export(out, "canvas", unclear)
    run_export(out, "canvas", unclear, "--column", "homework")
    assert table(out / "canvas.csv")[1:] == FILLED[1:]
    for content, message in [
        (MOODLE, "no header line"),
        (CANVAS.replace("Small sums", "Sums quiz"), "not clear which column"),  # it has marks
        (CANVAS.replace("Student,ID", "ID,Student"), "in that order"),
        (CANVAS.replace(",11,", ",1.1E+13,"), "spreadsheet has changed it"),
        (CANVAS.replace("25.00", "0.00"), "cannot be scaled"),
    ]:
        with pytest.raises(UserError, match=message):
            run_export(out, "canvas", content)


def test_a_column_that_only_resembles_the_assignment_is_taken_while_it_is_empty(graded):
    out = graded("canvas", CANVAS_ZIP)
    empty = CANVAS.replace(",3.00,", ",,").replace(",1.50,", ",,").replace("Small sums", "HW: sums")
    said = run_export(out, "canvas", empty.replace("Points Possible", "Points\xa0Possible"))
    assert "under 'HW: sums (8)', out of 25" in said


def test_a_straggler_who_missed_a_regrade_stops_the_export(tmp_path):
    put(tmp_path, COURSE | {"11.py": RIGHT, "12.py": RIGHT})
    run_grader("grade", "sums", "11.py", "12.py", "--out", "out", cwd=tmp_path)
    put(tmp_path, {"tests/hidden/sums/notes.py": b"# The suite has changed.\n"})
    run_grader("grade", "sums", "11.py", "--out", "out", cwd=tmp_path)
    with pytest.raises(UserError, match="12 was graded with an earlier course"):
        run_export(tmp_path / "out", "canvas", CANVAS)


def test_decisions_that_were_refused_stop_the_export(tmp_path):
    put(tmp_path, COURSE | {"11.py": RIGHT, "marks.csv": b"student,points\n11,-3\n99,-1\n"})
    grade = ("grade", "sums", "11.py", "--out", "out")
    run_grader(*grade, cwd=tmp_path)
    assert run_grader(*grade, "--decisions", "marks.csv", cwd=tmp_path).returncode == 2
    with pytest.raises(UserError, match="decisions or the late policy have changed"):
        run_export(tmp_path / "out", "canvas", CANVAS)


def test_marks_that_are_replaced_or_locked_are_listed(graded):
    sheet = MOODLE.replace("Last modified (grade)", "Grade can be changed").replace(",-", ",Yes")
    sheet = sheet.replace(",,50.00,Yes", ",50.00,50.00,Yes", 1)
    said = run_export(
        graded("moodle", MOODLE_ZIP), "moodle", sheet.replace(",,50.00,Yes", ",12,50.00,No", 1)
    )
    assert (
        "(2):\n  - 22 Иван Петров: 20 replaces 12\n  - 22 Иван Петров: the LMS has locked" in said
    )


def test_moodle(graded):
    out = graded("moodle", MOODLE_ZIP)
    for content in GERMAN, MOODLE.replace("Submitted", "a;" * 20), MOODLE:
        said = run_export(out, "moodle", content)
        assert [row[4] for row in table(out / "moodle.csv")[1:]] == ["50", "20", "0", ""]
    unchanged = [[*row[:4], *row[5:]] for row in table(out / "moodle.csv")]
    assert unchanged == [[*row[:4], *row[5:]] for row in table(out.parent / "download.csv")]
    assert "--roster (1):\n  - 24 Group A" in said
    with zipfile.ZipFile(out / "moodle-feedback.zip") as reports:
        sent = reports.read("Participant_22_assignsubmission_file/report.html")
    assert sent == (out / "students/22/report.html").read_bytes()
    with pytest.raises(UserError, match="No student of"):
        run_export(out, "canvas", CANVAS.replace(",11,", ",21,"))


@pytest.mark.parametrize(("encoding", "line_end"), [("mac-roman", "\r"), ("cp1252", "\r\n")])
def test_a_name_is_matched_in_a_gradebook_that_is_not_in_unicode(graded, encoding, line_end):
    out = graded("moodle", MOODLE_ZIP)
    sheet = MOODLE.replace("Иван Петров", "José García").replace("\n", line_end)
    said = run_export(out, "moodle", sheet.encode(encoding))
    assert "not in Unicode" in said and "No submission (2):\n  - 22 José García" in said
    rows = table(out / "moodle.csv")[1:4]
    assert [(row[1], row[4]) for row in rows] == [("", "50"), ("", ""), ("Sam Zero", "0")]


@pytest.mark.parametrize("encoding", ["mac-roman", "cp850", "mac-latin2"])
def test_no_misread_name_is_uploaded(graded, encoding):
    out = graded("canvas", CANVAS_ZIP)
    sheet = CANVAS.replace("王, 伟", "Wang, Wei")
    assert "Unicode" not in run_export(out, "canvas", sheet.encode(encoding))
    sheet = sheet.replace("Wang, Wei", "Müller, Renée")
    assert "not in Unicode" in run_export(out, "canvas", sheet.encode(encoding))
    assert table(out / "canvas.csv") == [*FILLED[:4], ["", *FILLED[4][1:]], *FILLED[5:]]
    assert "Unicode" not in run_export(out, "canvas", sheet)


def test_cells_that_were_not_filled_in_go_back_as_they_came(graded):
    out = graded("moodle", MOODLE_ZIP)
    comments = ["Feedback comments", "- nice docstrings", '" +1, really "', "'-kept", "@Ann"]
    lines = [f"{line},{comment}" for line, comment in zip(MOODLE.splitlines(), comments)]
    run_export(out, "moodle", "\n".join(lines))
    assert [row[-1] for row in table(out / "moodle.csv")] == [text.strip('"') for text in comments]


def test_blackboard(graded):
    attempts = {
        "ALee_attempt_2027-03-02-08-00-00": RIGHT,
        "b_kim_attempt_2027-03-01-23-58-00": HALF_RIGHT,
    }
    out = graded("blackboard", {f"HW_1_{name}_hw.py": work for name, work in attempts.items()})
    ours = "Small sums [Total Pts: 20 Score] |8"
    rows = [
        [
            "Last Name",
            "First Name",
            "Username",
            "Last Access",
            "Total [Total Pts: up to 9 Score] |6",
            ours,
        ],
        ["Lee", "Ann", "alee", "2027-03-02", "1", "Needs Grading"],
        ["Kim", "Bo", "b_kim", "2027-03-02", "2", ""],
        ["Roy", "Cy", "croy", "", "3", "7.50"],
    ]
    download = "\r\n".join("\t".join(f'"{cell}"' for cell in row) for row in rows)
    assert "No submission (1):\n  - croy Roy, Cy" in run_export(
        out, "blackboard", download.encode("utf-16")
    )
    assert table(out / "blackboard.csv") == [
        ["Last Name", "First Name", "Username", ours],
        ["Lee", "Ann", "alee", "18"],  # a day late
        ["Kim", "Bo", "b_kim", "8"],
        ["Roy", "Cy", "croy", "7.5"],
    ]


def test_brightspace(graded, tmp_path):
    attempt = "71-5 - Amy O_Lo - Mar 1, 2027 1159 PM"
    files = {f"{attempt} - hw.py": RIGHT, "72-5 - Bo Kim - Mar 2, 2027 1201 AM/hw.py": HALF_RIGHT}
    out = graded("brightspace", files | {"index.html": ""})
    download = (
        "OrgDefinedId,Last Name,First Name,Essay Points Grade <Numeric MaxPoints:5>,"
        "Small sums Points Grade <Numeric MaxPoints:50 Weight:10>,End-of-Line Indicator\n"
        "#001,O'Lo,May,1,,#\n#002,O'Lo,Amy,2,,#\n#72,Kim,Bo,3,,#\n"
    )
    run_export(out, "brightspace", download.replace("Points Grade", "POINTS GRADE"))
    assert table(out / "brightspace.csv")[1:] == [
        ["#001", "O'Lo", "May", "", "#"],
        ["#002", "O'Lo", "Amy", "50", "#"],
        ["#72", "Kim", "Bo", "15", "#"],
    ]
    with zipfile.ZipFile(out / "brightspace-feedback.zip") as reports:
        assert (
            reports.read(f"{attempt} - report.html")
            == (out / "students/71/report.html").read_bytes()
        )
    run_export(out, "brightspace", download + "#TEST,A,B,,,#\n#TEST,C,D,,,#\n")
    with pytest.raises(UserError, match="could be"):
        run_export(out, "brightspace", download.replace("#001", "#002"))
    twins = download.replace("May", "Amy")
    with pytest.raises(UserError, match="--roster"):
        run_export(out, "brightspace", twins)
    roster = put(tmp_path, {"r.csv": "student,id\n71,#001\n99,\n"}) / "r.csv"
    assert "line 3: it lacks" in run_export(out, "brightspace", twins, "--roster", roster)
    assert [row[3] for row in table(out / "brightspace.csv")[1:]] == ["50", "", "15"]


def test_several_results_go_into_one_gradebook_until_one_changes(tmp_path):
    essay = {name.replace("sums", "essay"): content for name, content in COURSE.items()}
    toml = COURSE["course.toml"]
    toml += toml.replace("Small sums", "Essay").replace("sums", "essay")
    put(tmp_path, COURSE | essay | {"course.toml": toml, "11.py": RIGHT, "12.py": HALF_RIGHT})
    runs = {"a": ("sums", "11.py"), "b": ("sums", "12.py"), "c": ("essay", "12.py")}

    def grade(out):
        name, work = runs[out]
        grade_class(load_assignment(tmp_path, name), [tmp_path / work], tmp_path / out)
        return tmp_path / out

    first, second, third = map(grade, runs)
    said = run_export(first, "canvas", CANVAS, second, third)
    assert said.startswith("Canvas gradebook: 5 students; 3 runs.")
    assert [row[-2:] for row in table(first / "canvas.csv")[:5]] == [
        ["Essay (7)", "Small sums (8)"],
        ["10", "25"],
        ["9", "25"],
        ["4", "10"],
        ["7", ""],
    ]
    for options in [first], [third, "--column=8", "--column=8"]:
        with pytest.raises(UserError, match="both have a grade"):
            run_export(first, "canvas", CANVAS, *options)

    grade("c")
    assert (first / "canvas.csv").exists()
    put(
        tmp_path,
        {"tests/hidden/essay/test_double.py": essay["tests/hidden/essay/test_double.py"] + "#"},
    )
    with pytest.raises(UserError, match=r"The tests.* have changed"):
        run_export(first, "canvas", CANVAS, third)
    grade("c")
    assert [path.name for path in tmp_path.glob("?/canvas.csv*")] == ["canvas.csv.outdated"]
    assert not (third / "canvas-feedback.zip").exists()


def test_a_roster_maps_clones_and_nothing_stale_is_exported(graded, tmp_path):
    out = shutil.copytree(graded("clones", CLONES), tmp_path / "out")
    roster = put(tmp_path, {"r.csv": "identifier,github_username\ns1,Octo-Cat\n13,octo-cat\n"})
    said = run_export(out, "canvas", CANVAS, "--roster", roster / "r.csv")
    assert "0 of 2 reports" in said and "No report in the zip (2):" in said
    assert "- 13 王, 伟: Canvas takes one only for work that it received" in said
    assert [row[-1] for row in table(out / "canvas.csv")[2:]] == ["25", "3", "25", "EX", "1.5"]
    put(tmp_path, {"r.csv": "student,id\ncat,11\nocto-cat,ann1\n"})
    with pytest.raises(UserError, match="are both 'Lee, Ann'"):
        run_export(out, "canvas", CANVAS, "--roster", roster / "r.csv")

    put(out, {"students/hw-1-cat/result.json": "{}"})
    with pytest.raises(UserError, match="was edited"):
        run_export(out, "canvas", CANVAS)
    decisions = put(graded("clones", CLONES).parent / "decisions", {"sums/a.csv": "student\n"})
    with pytest.raises(UserError, match="have changed"):
        run_export(out, "canvas", CANVAS)
    shutil.rmtree(decisions)
