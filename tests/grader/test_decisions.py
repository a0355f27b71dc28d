"""The staff's CSV files, the late policy, and the final grade that they make."""

from datetime import datetime, timedelta

import pytest
from classes import COURSE, put, zipped
from hypothesis import given, settings
from hypothesis import strategies as st

from grader.course.config import load_assignment
from grader.course.deadline import LatePolicy
from grader.errors import UserError
from grader.gradebook import decisions as rules
from grader.gradebook.decision_files import find_decisions
from grader.gradebook.decisions import Decision, require_students
from grader.gradebook.grade import final_grade
from grader.gradebook.marks import Marks
from grader.result import Result
from grader.submissions.submission import Receipt

DUE = datetime.fromisoformat("2027-03-01T23:59:00-05:00")
TEN_A_DAY = LatePolicy(percent_per_day=10)


@pytest.fixture
def course(tmp_path):
    def with_decisions(*sheets):
        files = {f"decisions/sums/{index}.csv": sheet for index, sheet in enumerate(sheets)}
        return load_assignment(put(tmp_path, COURSE | files), "sums")

    return with_decisions


def read_decisions(assignment):
    sheets = find_decisions(assignment).sheets
    return rules.read_decisions(sheets, assignment.due, Marks(sheets, assignment))


def grade(decision, score=80, policy=TEN_A_DAY, **receipt):
    result = Result(student="ann", assignment="sums", score=score, max_score=100)
    return final_grade(result, Receipt(**receipt), decision, DUE, policy)


@pytest.mark.parametrize(
    "sheet",
    [
        "student,points,comment\nJosé,2.5,Très bien\n".encode(),
        "\ufeffStudent ; Points ; Comment;\r\nJOSÉ;2,5;Très bien;\r\n;;;\r\n".encode(),
        'sep=,\nMarks\n\ncomment,points,student\n"Très bien","+2,5", José\n'.encode(),
        "student,points,comment\rJosé,2.50,Très bien".encode("cp1252"),
        "student\tpoints\tcomment\r\nJose\u0301\t2.5\tTrès bien\r\n".encode("utf-16"),
    ],
)
def test_a_sheet_reads_the_same_however_it_was_saved(course, sheet):
    decision = read_decisions(course(sheet))["josé"]
    assert (decision.points, decision.comments) == ({"Très bien": 2.5}, {"Très bien": []})


@pytest.mark.parametrize(
    "spelt",
    [
        "2027-03-05",
        "5 March 2027",
        "2027-03-05 23:59",
        "2027-03-06T04:59:00Z",
        "2027-03-06 06:59 UTC+2",
        "Friday, 5 March 2027, 11:59 PM",
    ],
)
def test_an_extension_in_any_clear_spelling(course, spelt):
    decisions = read_decisions(course(f'student,due\nAnn,"{spelt}"\n'))
    assert decisions["ann"].due == DUE + timedelta(days=4)


@pytest.mark.parametrize(
    ("sheets", "message"),
    [
        (["student,due\nann,3/5/2027 23:59"], "line 2: due is '3/5/2027 23:59'"),
        (["student,due\nann,5 March"], "not clearly one date"),
        (["student,due\nann,46451"], "not clearly one date"),
        (["student,due\nann,2027-03-05 23:59 CST"], "not clearly one date"),
        (["student,due\nann,2027-03-05 23:59 +99:00"], "not clearly one date"),
        (["student,submitted\nann,2027-03-05"], "not clearly one date"),
        (["student,score\nann,nan"], "Write a number"),
        (["student,score\nann,8,5"], "more cells than the header"),
        (["student,scroe\nann,8"], "'scroe' is unknown"),
        (["student,score\n,8"], "names no student"),
        (['student,comment\nann,"oops\nbob,fine'], "stray quotation mark"),
        (["who,score\nann,8"], "no header line"),
        ([zipped({"xl/workbook.xml": "x"})], "not a CSV file"),
        (["student,score\nann,8", "student,score\nANN,9"], r"0.csv, line 2 and .*1.csv, line 2"),
        (["student,points\nann,1", "student,points\nann,2"], "disagree on the points"),
        (["student,score\nann,8", "student,points\nann,2"], "both a score"),
    ],
)
def test_what_is_unclear_is_refused_by_place(course, sheets, message):
    with pytest.raises(UserError, match=message):
        read_decisions(course(*sheets))


def test_a_workbook_is_not_silently_skipped(course, tmp_path):
    put(tmp_path, {"decisions/sums/marks.xlsx": "x"})
    with pytest.raises(UserError, match="would not be read"):
        read_decisions(course())


def test_markers_parts_add_up_and_a_copied_row_counts_once(course):
    style = "student,part,points,comment\nann,Style,2,Tidy\n"
    decisions = read_decisions(course(style, style, "student,part,points\nann,Essay,-5\n"))
    final = grade(decisions["ann"])
    assert final.score == 77
    assert [(change.points, change.reason) for change in final.adjustments] == [
        (2, "Style: Tidy"),
        (-5, "Essay"),
    ]


@pytest.mark.parametrize(
    ("name", "encoding"),
    [("Çelik", "cp1252"), ("Øystein", "cp1252"), ("Иван Петров", "cp1251"), ("Çelik", "utf-16-le")],
)
def test_a_name_survives_in_a_file_of_one_row(course, name, encoding):
    sheet = f"student,score\r\n{name},5\r\n".encode(encoding)
    assert list(read_decisions(course(sheet))) == [name.casefold()]


def test_points_for_different_reasons_add_up_and_one_part_counts_once(course):
    sheet = "student,points,comment\nann,-5,No docstrings\nann,-5,Used a global\n"
    final = grade(read_decisions(course(sheet, sheet))["ann"], submitted=DUE)
    assert (final.score, final.concerns) == (70, [])
    assert [change.reason for change in final.adjustments] == ["No docstrings", "Used a global"]
    sheet = "student,part,points,comment\nann,Style,-5,No docstrings\nann,style,-5,Used a global\n"
    final = grade(read_decisions(course(sheet, sheet))["ann"], submitted=DUE)
    assert final.score == 75 and ["counts once" in concern for concern in final.concerns] == [True]


def test_every_file_among_the_decisions_is_read_or_named_unless_it_is_hidden(course, tmp_path):
    read = ["sums/deep/a.CSV", "sums/marks.txt", "sums.csv"]
    named = ["sums/marks.json", "marks.csv", "sums.old/a.csv"]
    hidden = ["sums/.ipynb_checkpoints/a-checkpoint.csv", "sums/~$a.xlsx"]
    files = dict.fromkeys(read + named + hidden, "student,score\nann,1") | {"sums/README.txt": "Hi"}
    found = find_decisions(put(tmp_path / "decisions", files) and course())
    assert [sheet.path for sheet in found.sheets] == [
        tmp_path / "decisions" / name for name in read
    ]
    assert {line.partition(": ")[0] for line in found.unused} == {
        str(tmp_path / "decisions" / name) for name in [*named, "sums/README.txt"]
    }


def test_the_courses_own_decisions_are_set_aside_only_until_they_are_edited(course, tmp_path):
    assignment = course("student,score\nann,1")
    other = put(tmp_path, {"other.csv": "student,score\nbob,2"}) / "other.csv"
    first = find_decisions(assignment, [other])
    again = find_decisions(assignment, [], first.paths, first.set_aside)
    assert [sheet.path for sheet in again.sheets] == [other]
    assert "0.csv: --decisions names others" in again.unused[0]
    edited = find_decisions(course("student,score\nann,3"), [], again.paths, again.set_aside)
    later = find_decisions(assignment, [], edited.paths, edited.set_aside)
    assert [sheet.path.name for sheet in later.sheets] == ["other.csv", "0.csv"]
    assert later.unused == [] and later.rules != first.rules


@pytest.mark.parametrize(
    ("receipt", "flagged"),
    [
        ({}, True),
        ({"platform": "moodle"}, True),
        ({"platform": "canvas", "replaced": True}, True),
        ({"platform": "canvas"}, False),
        ({"submitted": DUE}, False),
        ({"policy": LatePolicy()}, False),
    ],
)
def test_a_late_policy_flags_work_with_no_time(receipt, flagged):
    assert bool(grade(Decision(), **receipt).concerns) == flagged


def test_a_row_for_nobody_is_an_error_unless_the_work_is_known_to_be_awaited(course):
    waiting = read_decisions(course("student,due,submitted\nanne,2027-03-05,no"))
    require_students(waiting, ["ann"], [])
    for sheet in "student,due\nanne,2027-03-05", "student,score,submitted\nanne,5,no":
        with pytest.raises(UserError, match=r"no submission is from 'anne'\. Is it 'ann'"):
            require_students(read_decisions(course(sheet)), ["ann"], [])


@pytest.mark.parametrize(
    ("minutes", "policy", "score"),
    [
        (0, TEN_A_DAY, 80),
        (1, TEN_A_DAY, 70),
        (24 * 60, TEN_A_DAY, 70),
        (24 * 60 + 1, TEN_A_DAY, 60),
        (99_999, TEN_A_DAY, 0),
        (99_999, LatePolicy(), 80),
        (99_999, LatePolicy(percent_per_day=10, max_percent=25), 55),
        (15, LatePolicy(percent_per_day=10, grace_minutes=15), 80),
        (16, LatePolicy(percent_per_day=10, grace_minutes=15), 70),
    ],
)
def test_the_late_policy(minutes, policy, score):
    submitted = DUE + timedelta(minutes=minutes)
    assert grade(Decision(), policy=policy, submitted=submitted).score == score


def test_extensions_and_overrides_beat_the_clock():
    late = DUE + timedelta(days=3)
    assert grade(Decision(due=DUE + timedelta(days=2)), submitted=late).score == 70
    assert grade(Decision(submitted=DUE), submitted=late).score == 80
    assert grade(Decision(score=0), submitted=late).score == 0
    assert grade(Decision(score=90), score=None, submitted=late).score == 90


def test_nothing_is_guessed():
    marked = grade(Decision(), marked_late=True)
    assert marked.score == 80 and "no penalty" in marked.concerns[0]
    unread = grade(Decision(points={"": 5}), score=None)
    assert unread.score is None and "no score to add" in unread.concerns[0]
    with pytest.raises(UserError, match="from 0 to 100"):
        grade(Decision(score=850))


@settings(derandomize=True, deadline=None)
@given(st.integers(0, 100), st.lists(st.floats(-100, 100), max_size=3), st.integers(-2, 12))
def test_adjustments_explain_the_whole_difference_in_any_order(score, points, days):
    parts = [(str(index), value) for index, value in enumerate(points)]
    final, reordered = (
        grade(Decision(points=dict(order)), score, submitted=DUE + timedelta(days=days))
        for order in (parts, parts[::-1])
    )
    assert final.score == reordered.score >= 0
    assert score + sum(change.points for change in final.adjustments) == pytest.approx(final.score)
