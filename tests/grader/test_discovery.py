"""Who is in a download."""

from contextlib import ExitStack

import pytest
from classes import put, zipped

from grader.errors import Unreadable, UserError
from grader.submissions.discovery import discover
from grader.submissions.files import unpack


@pytest.fixture
def find():
    with ExitStack() as stack:
        yield lambda *paths: {work.student: work for work in discover(paths, ["merge"], stack)[0]}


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


def test_only_the_collectors_record_gives_a_time(tmp_path):
    record = "student,submitted,commit,error\nann,2027-03-02T01:00:00Z,abc,\nbob,,,gone\ncy,,,\n"
    forged = "student,submitted\nann,2020-01-01T00:00:00Z\n"
    put(tmp_path, {"submissions.csv": record, "ann/submissions.csv": forged})
    (ann, bob), absent = discover([tmp_path], ["merge"], ExitStack())
    assert ann.receipt.submitted.isoformat() == "2027-03-02T01:00:00+00:00"
    assert (ann.notes, bob.error, absent) == (["Graded commit abc."], "gone", ["cy"])
