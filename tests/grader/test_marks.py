"""From the markers' rows to the final score, without a browser."""

import shutil

import pytest
from classes import put, table
from essays import answered, handout, saved, write_course
from hypothesis import given, settings
from hypothesis import strategies as st

from grader.course.config import load_assignment
from grader.errors import UserError
from grader.gradebook.class_run import grade_class
from grader.gradebook.decision_files import find_decisions
from grader.gradebook.entries import Entry
from grader.gradebook.marks import Marks
from grader.marking.actions import Action, perform
from grader.marking.desk import LOOK, Desk

ON_TIME = "student,submitted\n" + "".join(
    f"{who},2027-03-01 12:00\n" for who in ("ann", "bo", "cy")
)


@pytest.fixture(scope="module")
def graded(tmp_path_factory):
    root = tmp_path_factory.mktemp("graded")
    assignment = write_course(root / "course")
    essays = {"ann": "Twice.", "bo": "Twice.", "cy": "No idea."}
    work = {
        f"{who}.ipynb": saved(answered(handout(assignment), essay=essays[who])) for who in essays
    }
    put(root / "class", work | {"di.ipynb": b"%PDF", "submissions.csv": ON_TIME})
    grade_class(assignment, [root / "class"], root / "results")
    return root


class Room:
    """A copy of the graded class, as on one marker's machine."""

    def __init__(self, graded, root):
        self.root = shutil.copytree(graded, root)
        self.assignment, self.decisions = (
            write_course(root / "course"),
            root / "course/decisions/sums",
        )

    def desk(self, marker="ta"):
        return Desk(self.root / "results", marker, self.root / "course")

    def grade(self):
        run = grade_class(self.assignment, [self.root / "class"], self.root / "results")
        return {row.grade.student: row for row in run.standings}

    def report(self, student):
        return (self.root / "results/students" / student / "report.html").read_text("utf-8")


@pytest.fixture
def room(graded, tmp_path):
    return Room(graded, tmp_path / "here")


def do(desk, student, action, pile="essay", **fields):
    desk.path.parent.mkdir(parents=True, exist_ok=True)
    desk.refresh()
    (paper,) = (paper for paper, students in desk.piles[pile].items() if student in students)
    return perform(desk, Action(do=action, pile=pile, paper=paper, **fields))


def points(desk, pile="essay"):
    desk.refresh()
    return [desk.mark(student, pile).points for student in ("ann", "bo", "cy")]


def test_a_final_score_waits_for_every_mark_and_lateness_takes_its_share_of_all(room):
    rows = "student,part,points,comment,submitted\nann,essay,7.5,Good ❤️,\nann,A PICTURE,0,,\n"
    put(room.decisions, {"a.csv": rows + "bo,essay,9,,\ncy,essay,1,,\ncy,plot,2,,2027-03-02 08:00"})
    assert room.grade()["bo"].status == "unmarked"
    assert table(room.root / "results/grades.csv") == [
        ["student", "status", "score", "max_score", "double", "essay", "plot"],
        ["ann", "graded", "17.5", "25", "10", "7.5", "0"],
        ["bo", "unmarked", "", "25", "10", "9", ""],
        ["cy", "graded", "10.5", "25", "10", "1", "2"],
        ["di", "unreadable", "", "25", "", "", ""],
    ]
    for words in ("Score: 17.5 / 25", "Good ❤️", "7.5 / 10", "0 / 5"):
        assert words in room.report("ann")
    assert "A picture has yet to be marked" in room.report("bo")
    assert "Score:" not in room.report("bo")


@pytest.mark.parametrize(
    ("row", "words"),
    [
        ("ann,essay,10.5", "line 2: a mark for essay must be from 0 to 10"),
        ("ann,essay,-1", "from 0 to 10"),
        ("ann,esay,3", "no question that is marked by hand is named 'esay'"),
        ("anne,essay,3", "no submission is from 'anne'"),
    ],
)
def test_a_faulty_mark_is_refused(room, row, words):
    put(room.decisions, {"a.csv": f"student,part,points\n{row}"})
    for run in (room.grade, room.desk):
        with pytest.raises(UserError, match=words):
            run()


def test_a_rubric_counts_down_or_up_and_keeps_what_was_typed_on_top(room):
    desk = room.desk()
    for item, worth in {"ia": "-6", "ib": "-6"}.items():
        do(desk, "ann", "define", item=item, points=worth, text="Vague")
        do(desk, "ann", "toggle", item=item)
    do(desk, "cy", "toggle", item="ia")
    do(desk, "cy", "points", points="4,5")
    assert points(desk) == [0, 0, 4.5]
    do(desk, "cy", "define", item="ia", points="-1", text="Vague")
    assert points(desk) == points(room.desk()) == [3, 3, 9.5]
    deleted = do(desk, "cy", "delete", item="ib")
    assert points(desk) == [9, 9, 9.5]
    do(restarted := room.desk(), "cy", "undo", step=deleted)
    assert points(restarted) == points(desk) == [3, 3, 9.5]

    do(desk, "ann", "define", "plot", item="ic", points="2", text="Axes")
    do(desk, "ann", "toggle", "plot", item="ic")
    assert points(desk, "plot") == [2, 2, 2]
    do(desk, "ann", "toggle", "plot", item="ic", on=False)
    assert points(desk, "plot") == [None] * 3


def test_a_third_of_a_point_is_read_back(room):
    do(desk := room.desk(), "cy", "define", item="ia", points="-0.333333", text="Vague")
    do(desk, "cy", "toggle", item="ia")
    do(desk, "cy", "points", points="9.66667")
    assert points(room.desk())[2] == 9.66667


def test_markers_who_work_apart_can_put_their_files_together(graded, room, tmp_path):
    here, there = room.desk("one"), Room(graded, tmp_path / "there").desk("two")
    do(here, "ann", "define", item="ia", points="-2", text="Vague")
    do(here, "ann", "toggle", item="ia")
    do(here, "cy", "points", points="3")
    do(there, "cy", "define", item="ib", points="4", text="Right")
    do(there, "cy", "toggle", item="ib")
    shutil.copy(there.path, room.decisions)
    assert points(here) == [8, 8, None]
    assert "(3 points) and" in room.grade()["cy"].remarks[0]

    do(here, "cy", "points", points="5")
    shutil.copy(here.path, there.path.parent)
    do(there, "ann", "define", item="ia", points="-3", text="Vague")
    shutil.copy(there.path, room.decisions)
    assert points(here) == points(there) == [7, 7, 5]

    do(here, "ann", "define", item="ia", points="-4", text="Vague")
    do(there, "ann", "define", item="ia", points="-5", text="Vague")
    shutil.copy(there.path, room.decisions)
    assert points(here)[:2] == [None, None]


def test_a_second_tab_or_a_spreadsheet_loses_nothing(room):
    first, second = room.desk(), room.desk()
    step = do(first, "cy", "points", points="3")
    do(second, "ann", "points", points="6")
    do(first, "cy", "comment", text="=One")
    do(second, "cy", "comment", text="Two")
    with pytest.raises(UserError, match="changed again elsewhere"):
        do(first, "cy", "undo", step=step)
    assert "'=One\nTwo" in [row[3] for row in table(first.path)]

    header, *rows = (
        first.path.read_text("utf-8-sig").replace("ann,essay,6,", "ann,essay,7,").split("\n")
    )
    first.path.write_text(
        "\n".join([f"{header},due", *rows, "bo" + "," * 11 + "2027-04-01"]), "utf-8"
    )
    do(first, "cy", "points", points="4")
    assert points(second) == [7, 6, 4]
    assert second.mark("cy", "essay").comments == [(None, "=One\nTwo")]
    assert second.book.decided["bo"].due.month == 4


def test_a_change_that_cannot_be_written_is_not_shown_as_saved(room):
    desk = room.desk()
    do(desk, "cy", "points", points="3")
    (desk.path.parent / f".{desk.path.name}.partial").mkdir()
    with pytest.raises(UserError, match="Not saved"):
        do(desk, "cy", "points", points="4")
    assert points(desk)[2] == 3


def test_changed_work_comes_back_and_other_work_does_not(room):
    desk = room.desk()
    for student, pile in [("ann", "essay"), ("cy", "essay"), ("cy", "plot")]:
        do(desk, student, "all", pile)
    blank = handout(room.assignment)
    again = {"ann": answered(blank, essay="Thrice."), "bo": answered(blank, b"", essay="Twice.")}
    put(room.root / "class", {f"{who}.ipynb": saved(again[who]) for who in again})
    standings = room.grade()
    assert standings["ann"].remarks == ["Why double?: The work has changed since it was marked."]
    assert [standings[who].grade.score for who in ("ann", "bo", "cy")] == [None, 15, 25]
    assert points(desk) == [None, 10, 10]
    do(desk, "ann", "keep")
    assert points(desk) == [10, 10, 10]


def test_a_look_is_settled_until_the_work_changes(room):
    def flagged():
        desk.publish()
        page = (room.root / "results/index.html").read_text("utf-8")
        return "Need a look (1)" in page, "No score:" in page

    desk = room.desk()
    assert list(desk.piles[LOOK].values()) == [["di"]] and flagged() == (True, True)
    step = do(desk, "di", "keep", LOOK)
    assert flagged() == (False, False)
    do(desk, "di", "undo", LOOK, step=step)
    assert flagged() == (True, True)
    do(desk, "di", "comment", LOOK, text="From the PDF")
    assert flagged() == (True, True) and "From the PDF" in room.report("di")
    do(desk, "di", "points", LOOK, points="21")
    assert flagged() == (False, False) and "From the PDF" in room.report("di")
    put(room.root / "class", {"di.ipynb": b"%PDF again"})
    assert "given for earlier work" in room.grade()["di"].remarks[0]
    do(desk, "di", "keep", LOOK)
    assert room.grade()["di"][1:3] == ("unreadable", []) and room.grade()["di"].grade.score == 21


@pytest.mark.parametrize("rows", ["student,score\ndi,20", "student,looked\ndi,Yes"])
def test_a_typed_row_settles_a_look_too(room, rows):
    put(room.decisions, {"a.csv": rows})
    assert room.desk().is_done(LOOK, "di")


def test_an_override_that_contradicts_a_typed_one_is_not_saved(room):
    put(room.decisions, {"a.csv": "student,score\ndi,20"})
    with pytest.raises(UserError, match=r"a\.csv, line 2 and .* disagree on the score"):
        do(desk := room.desk(), "di", "points", LOOK, points="21")
    assert not desk.path.exists()


def test_shares_cover_each_answer_once(room):
    desks = [Desk(room.root / "results", "ta", room.root / "course", share=(k, 2)) for k in (1, 2)]
    for pile, papers in room.desk().piles.items():
        assert sorted(paper for desk in desks for paper in desk.piles[pile]) == list(papers)


VERSIONS = st.dictionaries(st.sampled_from("abc"), st.integers(1, 2), min_size=1)


@settings(derandomize=True, deadline=None)
@given(st.lists(st.tuples(VERSIONS, st.integers(0, 2)), min_size=1, max_size=5), st.randoms())
def test_neither_the_order_of_rows_nor_copies_of_them_matter(graded, rows, chance):
    assignment = write_course(graded / "course")
    entries = [Entry(student="a", part="essay", points=n, version=seen) for seen, n in rows]
    outcomes = set()
    for order in (entries, chance.sample(entries * 2, 2 * len(entries))):
        marks = Marks(find_decisions(assignment).sheets, assignment)
        for entry in order:
            marks.add(entry)
        outcomes.add(marks.mark("a", "essay", "").points)
    assert len(outcomes) == 1


def test_marking_goes_on_during_a_run_and_follows_a_changed_course(room):
    desk, table = room.desk(), room.root / "course/course.toml"
    table.write_text(table.read_text("utf-8").replace("by_hand = 10", "by_hand = 8"), "utf-8")
    with pytest.raises(UserError, match="another version"):
        desk.publish()
    assignment = load_assignment(table.parent, "sums")

    def mark(done, total):
        do(desk, "cy", "points", points=str(done))

    grade_class(assignment, [room.root / "class"], room.root / "results", progress=mark)
    do(desk, "ann", "all")
    assert points(desk) == [8, 8, 4]


def test_a_typed_mark_survives_an_item_and_no_deduction_raises_a_mark(graded, room, tmp_path):
    here, there = room.desk("one"), Room(graded, tmp_path / "there").desk("two")
    do(here, "cy", "define", item="ia", points="-2", text="Vague")
    for is_full in (False, True):
        do(here, "cy", "all", on=is_full)
        do(here, "cy", "toggle", item="ia")
        do(restarted := room.desk("one"), "cy", "toggle", item="ia", on=False)
        assert points(restarted)[2] == 10 * is_full
    do(there, "ann", "define", item="ib", points="3", text="Right")
    do(there, "ann", "toggle", item="ib")
    shutil.copy(there.path, room.decisions)
    do(here, "ann", "toggle", item="ia")
    assert points(here)[0] == 1


def test_a_group_s_mark_can_be_undone_after_it_is_split(room):
    desk = room.desk()
    (paper,) = (paper for paper, students in desk.piles["essay"].items() if "ann" in students)
    step = do(desk, "ann", "all")
    do(desk, "ann", "split")
    perform(desk, Action(do="undo", pile="essay", paper=paper, step=step))
    assert points(desk) == [None] * 3


def test_a_newcomer_takes_the_group_s_mark_and_a_group_can_be_split(room):
    desk = room.desk()
    do(desk, "bo", "points", points="9")
    do(desk, "cy", "points", points="1")
    do(desk, "cy", "comment", text="For Cy alone")
    shutil.copy(room.root / "class/ann.ipynb", room.root / "class/aa.ipynb")
    shutil.copy(room.root / "class/ann.ipynb", room.root / "class/cy.ipynb")
    room.grade()
    do(desk, "cy", "keep")
    assert points(desk) == [9, 9, 9] and not desk.mark("ann", "essay").comments
    do(desk, "cy", "split")
    do(desk, "cy", "points", points="2")
    do(restarted := room.desk(), "ann", "points", points="8")
    assert points(restarted) == [8, 9, 2]
