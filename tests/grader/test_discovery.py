"""Who is in a download."""

from contextlib import ExitStack
from datetime import datetime
from pathlib import Path
from tempfile import TemporaryDirectory

import pytest
from classes import put, zipped
from hypothesis import given, settings
from hypothesis import strategies as st
from support import notebook

from grader.course.config import Assignment, Exercise
from grader.errors import Unreadable, UserError
from grader.submissions.discovery import discover
from grader.submissions.files import unpack

BPE = Assignment(
    name="bpe",
    root=Path(),
    seed=0,
    due=datetime.fromisoformat("2027-03-01T23:59:00-05:00"),
    exercises={name: Exercise(title=name, defines=[name]) for name in ("merge", "train")},
)
WORK, CODE = notebook("def merge(): pass"), b"def merge(): pass"


@pytest.fixture
def read():
    with ExitStack() as stack:
        yield lambda *paths, read_as=None: discover(paths, BPE, stack, read_as)


@pytest.fixture
def find(read):
    return lambda *paths, **how: {work.student: work for work in read(*paths, **how).submissions}


def contents(found):
    return {student: unpack(work.entry).files for student, work in found.items()}


@pytest.fixture(params=["zip", "folder", "zip of the folder", "folder with the zip"])
def download(request, tmp_path):
    def make(files):
        if request.param == "folder":
            return put(tmp_path, files)
        if request.param == "zip of the folder":
            files = {f"submissions/{name}": content for name, content in files.items()}
        put(tmp_path, {"submissions.zip": zipped(files)})
        return tmp_path if request.param == "folder with the zip" else tmp_path / "submissions.zip"

    return make


def test_canvas(find, download):
    files = {
        "leeann_11_901_hw_2_3_final.ipynb": b"a",
        "leeann_LATE_12_902_hw.zip": zipped({"hw/x.py": b"b"}),
        "王伟_13_903_merge-1.py": b"c",
        "王伟_13_904_train (2).py": b"d",
        "王伟_13_905_part-1.txt": b"e",
        "LATE_anon_aB3x9_906_hw.py": b"f",
        "mallory_14_907_x_11_assignsubmission_file.py": b"g",
    }
    found = find(download(files))
    assert contents(found) == {
        "11": {"hw_2_3_final.ipynb": b"a"},
        "12": {"hw/x.py": b"b"},
        "13": {"merge.py": b"c", "train.py": b"d", "part-1.txt": b"e"},
        "14": {"x_11_assignsubmission_file.py": b"g"},
        "aB3x9": {"hw.py": b"f"},
    }
    assert [work.student for work in found.values() if work.receipt.marked_late] == ["12", "aB3x9"]
    assert found["13"].receipt.name == "王伟"


def test_the_later_canvas_upload_counts_and_is_flagged(find, tmp_path):
    files = {"ann_1_99_hw.ipynb": b"old", "ann_LATE_1_100_hw-1.ipynb": b"new"}
    found = find(put(tmp_path, files | {"bob_2_text.html": b"<p>"}))
    assert contents(found) == {"1": {"hw-1.ipynb": b"new"}, "2": {"text entry.html": b"<p>"}}
    assert found["1"].receipt.marked_late and "uploaded again" in found["1"].concerns[0]


def test_moodle(find, download):
    files = {
        "Ann Lee_1_assignsubmission_file/merge.py": b"a",
        "Ann Lee_1_assignsubmission_onlinetext/onlinetext.html": b"hello",
        "Ann Lee_2_assignsubmission_file_/sub/hw.ipynb": b"b",
        "Иван Петров_3_assignsubmission_file_merge.py": b"c",
        "Иван Петров_3_assignsubmission_file_my_4_5_util.py": b"d",
        ". Sukarno_4_assignsubmission_file/hw.zip": zipped({"hw.py": b"e"}),
    }
    assert contents(find(download(files))) == {
        "1": {"merge.py": b"a"},
        "2": {"sub/hw.ipynb": b"b"},
        "3": {"merge.py": b"c", "my_4_5_util.py": b"d"},
        "4": {"hw.py": b"e"},
    }


def test_a_plain_folder_has_a_student_for_each_file_or_folder(find, tmp_path):
    names = ["ann.b.ipynb", "bob.v2/hw.py", "x_2027_11_hw.py", "y_2027_12_hw.py", "e\x1b\\.py"]
    found = find(put(tmp_path, dict.fromkeys([*names, ".DS_Store"], b"x")))
    assert list(found) == ["ann.b", "bob.v2", "e__", "x_2027_11_hw", "y_2027_12_hw"]


def test_a_folder_or_zip_that_holds_a_module_is_one_student(find, tmp_path):
    work = {"merge.py": b"a", "notes.txt": b"b"}
    put(tmp_path / "ann", work), put(tmp_path, {"bob.zip": zipped(work)})
    assert contents(find(tmp_path / "ann", tmp_path / "bob.zip")) == {"ann": work, "bob": work}


@pytest.mark.parametrize("pair", [("ann.py", "ann.ipynb"), ("Ann.py", "ann/x.py")])
def test_ids_that_collide_are_refused(find, tmp_path, pair):
    with pytest.raises(UserError, match="would both be the student"):
        find(put(tmp_path, dict.fromkeys(pair, b"")))


def test_a_linked_student_is_unreadable_also_when_the_shell_lists_it(find, tmp_path):
    folder = put(tmp_path / "class", {"ann.py": "x"})
    (folder / "eve").symlink_to(put(tmp_path / "secret", {"merge.py": "canary"}))
    for found in find(folder), find(*folder.iterdir()):
        with pytest.raises(Unreadable, match="link"):
            unpack(found["eve"].entry)


def test_no_submissions_or_a_broken_download_is_an_error(find, tmp_path):
    with pytest.raises(UserError, match="no submissions"):
        find(tmp_path)
    with pytest.raises(UserError, match=r"all\.zip cannot be opened"):
        find(put(tmp_path, {"all.zip": "cut off"}) / "all.zip")


def test_classroom50_clones_are_named_by_username(find, tmp_path):
    names = ["cs-1-hw-2-mary-ann/hw.py", "cs-1-hw-2-group-3/hw.py", "scores.csv"]
    folder = put(tmp_path / "cs-1-hw-2_submissions_2027_03_02_T_10_00_00", dict.fromkeys(names, ""))
    assert list(find(folder)) == ["group-3", "mary-ann"]


@pytest.mark.parametrize("usernames", [["mary-ann", "ann"], ["mary-ann"], []])
def test_classroom50_in_a_folder_of_any_name(read, tmp_path, usernames):
    students = usernames or ["group-1", "group-12"]
    files = {f"cs-1-bpe-{student}/bpe.ipynb": WORK for student in students}
    scores = "\n".join(["username,score", *(f"{name.title()},5" for name in [*usernames, "cy"])])
    found = read(put(tmp_path / "submissions", files | {"scores.csv": scores}))
    assert [work.student for work in found.submissions] == sorted(students)
    assert found.unused == ["scores.csv: it holds no work"]


@pytest.mark.parametrize("form", ["folder", "zip", "zip of the folder", "shell"])
def test_only_the_collectors_record_gives_a_time(read, tmp_path, form):
    files = {
        "submissions.csv": "student,submitted,commit,error,concern\n"
        "ann,2027-03-02 01:00,abc,,Look\nbob,,,gone,\ncy,,,,\n",
        "ann/submissions.csv": "student,submitted\nann,2020-01-01T00:00:00Z\n",
        "ann/bpe.ipynb": WORK,
        "notes.txt": "Collected on Monday",
    }
    wrapped = {f"repositories/{name}": content for name, content in files.items()}
    put(tmp_path, wrapped | {"zip.zip": zipped(files), "zip of the folder.zip": zipped(wrapped)})
    folder = tmp_path / "repositories"
    paths = {"folder": [folder], "shell": list(folder.iterdir())}
    found = read(*paths.get(form, [tmp_path / f"{form}.zip"]))
    ann, bob = found.submissions
    assert ann.receipt.submitted.isoformat() == "2027-03-02T01:00:00-05:00"
    assert (ann.notes, ann.concerns) == (["Graded commit abc."], ["Look"])
    assert (bob.error, found.absent, found.unused) == (
        "gone",
        ["cy"],
        ["notes.txt: it holds no work"],
    )


@pytest.mark.parametrize(
    "rows",
    ["anne,2027-03-02 01:00", "ann,2027-03-02 01:00\nAnn,2027-03-01 01:00", ",2027-03-02 01:00"],
)
def test_a_time_that_would_be_lost_is_refused(find, tmp_path, rows):
    put(tmp_path, {"ann/bpe.ipynb": WORK, "submissions.csv": f"student,submitted\n{rows}"})
    with pytest.raises(UserError, match=r"submissions\.csv, line \d"):
        find(tmp_path)


def named(*names):
    return {name: CODE if ".py" in name else WORK for name in names}


@pytest.mark.parametrize(
    ("path", "files", "students"),
    [
        ("submissions.zip", named("submissions/alice.ipynb", "submissions/bob.ipynb"), "alice bob"),
        ("bpe.zip", named("bpe/alice/merge.py", "bpe/bob/merge.py"), "alice bob"),
        (
            "all",
            named("HW_1_20231234_Al.ipynb", "HW_1_20231235_Bo.ipynb"),
            "HW_1_20231234_Al HW_1_20231235_Bo",
        ),
        ("all", named("al.ipynb", "bo.ipynb", "cy.ipynb", "train.py"), "al bo cy"),
        ("all", named("al/merge.py", "bo/merge.py", "cy.py", "bpe.ipynb"), "al bo cy"),
        ("all", named("al.ipynb", "bo.py.txt", "cy.pdf") | {"notes.txt": "Hi"}, "al bo.py cy"),
        ("late", named("ann/hw.ipynb"), "ann"),
        ("all", named("bpe-1024.ipynb", "bpe-1025.ipynb"), "bpe-1024 bpe-1025"),
        ("ann", named("merge.py", "train.py", "old/merge.py", "scratch.ipynb"), "ann"),
        ("cs_101_2027_all.zip", named("lee_1024_9001_hw.py", "kim_1025_9002_hw.py"), "1024 1025"),
        ("lee_1024_9001_hw.zip", named("hw.ipynb"), "1024"),
        ("Ann Lee_21_assignsubmission_file", named("a.ipynb", "b.ipynb"), "21"),
        ("late", named("ann/hw.ipynb", "ann/figure_1_2_a.png"), "ann"),
        ("1024.zip", named("bpe.ipynb"), "1024"),
        ("1024.zip", named("1024/BPE (1).ipynb"), "1024"),
        ("1024.zip", named("bpe/hw.ipynb"), "1024"),
        (
            "1024",
            named("merge.py", "scratch.ipynb", "figure_1_2_a.png") | {"tests/a.py": ""},
            "1024",
        ),
        ("all", named("team_1_1024_9001_hw.py", "team_2_LATE_1025_9002_hw.py"), "1024 1025"),
        ("all", named("team_1_24_901_hw.py", "team_2_25_902_hw.py"), "24 25"),
        ("all", named("lee_1024_9001_20231234_hw.py", "team_3_1025_text.html"), "1024 1025"),
        ("all", named("lee_11_901_20231234_hw.py", "kim_12_902_hw.py"), "11 12"),
    ],
)
def test_what_is_clear_needs_no_flag(find, tmp_path, path, files, students):
    put(tmp_path, {path: zipped(files)}) if ".zip" in path else put(tmp_path / path, files)
    assert " ".join(find(tmp_path / path)) == students


@pytest.mark.parametrize(
    ("path", "files", "readings"),
    [
        ("cs_101_2027_all.zip", named("al.py", "bo.py"), {"canvas": "101", "class": "al bo"}),
        ("all", named("bpe.ipynb", "bpe (1).ipynb"), {"student": "all", "class": "bpe bpe (1)"}),
        ("1024.zip", named("hw.ipynb"), {"student": "1024", "class": "hw"}),
        ("1024.zip", named("hw.ipynb") | {"helper.py": "x = 1"}, {"student": "1024"}),
        ("1024.zip", named("hw/bpe.ipynb"), {"student": "1024", "class": "hw"}),
        (
            "all",
            named("al.ipynb", "bo.ipynb", "train.py"),
            {"student": "all", "class": "al bo train"},
        ),
        ("all", named("ann/a.ipynb", "ann/b.ipynb"), {"student": "all", "class": "ann"}),
        (
            "all",
            named("hw_1_71_al.py", "hw_1_72_bo.py"),
            {"canvas": "1", "class": "hw_1_71_al hw_1_72_bo"},
        ),
        (
            "all",
            named("al.py", "bo.py", "cy_4_2_x.py"),
            {"canvas": "4 al bo", "class": "al bo cy_4_2_x"},
        ),
    ],
)
def test_what_is_unclear_is_refused_with_the_flag_that_settles_it(
    find, tmp_path, path, files, readings
):
    put(tmp_path, {path: zipped(files)}) if ".zip" in path else put(tmp_path / path, files)
    for read_as, students in readings.items():
        with pytest.raises(UserError, match=f"--as {read_as}"):
            find(tmp_path / path)
        assert " ".join(find(tmp_path / path, read_as=read_as)) == students


def test_a_stray_is_named_and_so_is_a_wrong_platform(read, tmp_path):
    put(tmp_path, named("al.ipynb", "bo.ipynb", "cy.ipynb", "train.py"))
    assert read(tmp_path).unused == ["train.py: it names no student"]
    with pytest.raises(UserError, match="No file is named as in a download from moodle"):
        read(tmp_path, read_as="moodle")


def test_canvas_names_a_file_with_a_uuid_after_many_uploads(find, tmp_path):
    files = {
        "ann_11_901_merge-0b9c7a52-3c1e-4f6a-9d27-5e8f1a2b3c4d.py": b"a",
        "ann_11_902_train.py": b"b",
    }
    put(tmp_path, files)
    for found in find(tmp_path), find(*tmp_path.iterdir()):
        assert contents(found) == {"11": {"merge.py": b"a", "train.py": b"b"}}


def test_blackboard(read, download):
    files = {
        "HW_1_s_lee_attempt_2027-03-01-09-00-00.txt": "Name: Ann Lee (s_lee)\r\n",
        "HW_1_s_lee_attempt_2027-03-01-09-00-00_merge.py": b"old",
        "HW_1_s_lee_attempt_2027-03-01-09-00-00_train.py": b"old",
        "HW_1_s_lee_attempt_2027-03-02-00-10-05.txt": "Name: Ann Lee (s_lee)\r\n",
        "HW_1_s_lee_attempt_2027-03-02-00-10-05_merge.py": b"new",
        "HW_1_s_b.kim_attempt_2027-03-01-23-00-00_x_s_lee_attempt_2027-03-09-00-00-00_y.py": b"b",
    }
    found = read(download(files))
    kim, lee = found.submissions
    assert (kim.student, lee.student, lee.receipt.name) == ("s_b.kim", "s_lee", "Ann Lee")
    assert unpack(lee.entry).files == {"merge.py": b"new"}
    assert lee.receipt.submitted.isoformat() == "2027-03-02T00:10:05-05:00"
    assert lee.concerns == ["Only the last attempt counts, and it has no train.py."]
    assert len(found.unused) == 3


def test_brightspace(read, download):
    files = {
        "71-5 - Anne - Marie Lee - Mar 1, 2027 959 PM - hw - final.py": b"old",
        "71-5 - Anne - Marie Lee - Mar 1, 2027 1001 PM - hw - final.py": b"new",
        "72-5 - Bo Kim - Feb 28, 2027 11_55 PM/src/merge.py": b"old",
        "72-5 - Bo Kim - Mar 1, 2027 12:05 AM/src/merge.py": b"new",
        "73-5 - Cy Roy - 2 March 2027 0815 - hw.py": b"c",
        "index.html": "<html>",
    }
    found = read(download(files))
    assert [
        (
            work.student,
            work.receipt.name,
            f"{work.receipt.submitted:%d %H:%M%z}",
            unpack(work.entry).files,
        )
        for work in found.submissions
    ] == [
        ("71", "Anne - Marie Lee", "01 22:01-0500", {"hw - final.py": b"new"}),
        ("72", "Bo Kim", "01 00:05-0500", {"src/merge.py": b"new"}),
        ("73", "Cy Roy", "02 08:15-0500", {"hw.py": b"c"}),
    ]
    assert len(found.unused) == 3


@pytest.mark.parametrize(
    ("names", "message"),
    [
        (["HW_1_lee_attempt_2027-03-01-09-00-00_a.py"], "where the username begins"),
        ([f"HW {n}_lee_attempt_2027-03-0{n}-09-00-00_a.py" for n in (1, 2)], "several assignments"),
        ([f"7-{n} - Ann - Mar {n}, 2027 900 AM - a.py" for n in (1, 2)], "several assignments"),
        ([f"7-5 - Ann - {n} avril 2027 0900 - a.py" for n in (1, 2)], "dates are unclear"),
    ],
)
def test_attempts_that_cannot_be_told_apart_are_refused(find, tmp_path, names, message):
    with pytest.raises(UserError, match=message):
        find(put(tmp_path, named(*names)))


AWKWARD = [
    "ann",
    "Lee",
    "王伟",
    "zoë",
    "o'brien",
    "HW",
    "LATE",
    "team",
    "1",
    "07",
    "2027",
    "20231234",
]
NAMES = st.builds(
    str.join,
    st.sampled_from(["_", "-", " ", " - ", ""]),
    st.lists(st.sampled_from(AWKWARD), min_size=1, max_size=4),
)


def hand_in(layout, number, name, original):
    """The id that a student should get, and their files in this layout. "" holds the work."""
    user, stamp = str(1000 + number), "attempt_2027-03-01-09-00-00"
    if layout == "canvas":
        word = "".join(char for char in name.lower() if char.isalnum())
        word += ["", f"_{number + 1}", "_LATE"][number % 3]
        return user, {f"{word}_{user}_{9000 + number}_{original}.ipynb": ""}
    if layout == "moodle":
        return user, {f"{name.replace('_', ' ')}_{user}_assignsubmission_file/{original}.ipynb": ""}
    if layout == "blackboard":
        start = f"HW_1 - bpe_{name}_{stamp}"
        return name, {f"{start}_{original}.ipynb": "", f"{start}.txt": f"Name: A B ({name})\n"}
    if layout == "brightspace":
        start = f"{user}-77 - {name} - Mar 1, 2027 900 AM"
        return user, {f"{start}{[' - ', '/'][number % 2]}{original}.ipynb": "", "index.html": "<p>"}
    if layout == "clones":
        return name, {f"{name}/{original}.ipynb": "", "submissions.csv": "student\n"}
    return name, {
        [f"{name}.ipynb", f"{name}/{original}.ipynb", f"{name}/bpe.ipynb"][number % 3]: ""
    }


@pytest.mark.parametrize(
    "layout", ["canvas", "moodle", "blackboard", "brightspace", "clones", "plain"]
)
@settings(derandomize=True, deadline=None, max_examples=60)
@given(
    st.lists(
        st.tuples(NAMES, NAMES), min_size=1, max_size=5, unique_by=lambda pair: pair[0].lower()
    ),
    st.sampled_from(["folder", "zip", "zip of the folder"]),
)
def test_the_students_who_come_out_are_those_who_went_in(layout, people, form):
    files, expected = {}, {}
    for number, (name, original) in enumerate(people):
        student, theirs = hand_in(layout, number, name, original)
        expected[student] = [f'{{"cells": [], "by": {number}}}'.encode()]
        files |= {path: content or expected[student][0] for path, content in theirs.items()}
    if form == "zip of the folder":
        files = {f"all/{path}": content for path, content in files.items()}
    with TemporaryDirectory() as folder, ExitStack() as stack:
        path = Path(folder, "all" if form == "folder" else "all.zip")
        put(path, files) if form == "folder" else path.write_bytes(zipped(files))
        try:
            found = discover([path], BPE, stack)
        except UserError as error:  # only a plain class may be refused, and the flag must settle it
            assert layout in ("plain", "clones") and "--as class" in str(error)
            found = discover([path], BPE, stack, "class")
        came_out = {
            work.student: [*unpack(work.entry).files.values()] for work in found.submissions
        }
    assert came_out == expected
