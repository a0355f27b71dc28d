"""What is kept of a course between runs is never stale, and never a student's to read or write."""

import os
import shutil
import tempfile

import pytest
from support import run_grader
from toy import COURSE, TOTAL, results_in, write_course, write_files

from grader.judge.cache import MOST_ENTRIES, open_cache

HIDDEN, MISTAKE = "tests/hidden/toy/test_double.py", "solutions/toy/mistakes/squares.py"
# The inputs come from the test, a data file and a helper outside the assignment's folders.
FILES = {
    "course.toml": COURSE["course.toml"].replace("toy]", 'toy]\ndata = ["least.txt"]', 1),
    "least.txt": "100",
    "shared/offsets.py": "OFFSET = 0",
    HIDDEN: '''
        import pathlib, sys, pytest
        from hypothesis import given, settings, strategies as st
        ROOT = pathlib.Path(__file__).parents[3]
        sys.path.append(str(ROOT / "shared"))
        from offsets import OFFSET
        LEAST = int(open("least.txt").read()) + OFFSET + 0
        def noted(item):
            (ROOT / "generated").touch()
            return item
        @pytest.mark.points(3)
        @settings(max_examples=5)
        @given(st.integers(LEAST, LEAST + 9).map(noted))
        def test_any(student, reference, item):
            """Any number is doubled."""
            assert student.double([item]) == reference.double([item])
    ''',
    "class/ada.ipynb": ("def double(items): return [n * n for n in items]", TOTAL),
}


def grade(root, *options):
    """Ada's result, and whether examples were generated for the class."""
    shutil.rmtree(root / "out", ignore_errors=True)
    (root / "generated").unlink(missing_ok=True)
    command = ["grade", "toy", "class", "--out", "out", *options]
    finished = run_grader(*command, cwd=root, env={"XDG_CACHE_HOME": str(root / "cache")})
    assert (finished.returncode, finished.stderr) == (0, "")
    return results_in(root / "out")["ada"], (root / "generated").exists()


def test_a_later_run_reuses_the_first_until_something_changes(tmp_path):
    # Shrinking generates examples too, and at this level there is none.
    settings = FILES["course.toml"].replace("toy]", 'toy]\nfeedback = "hints"', 1)
    write_course(tmp_path, FILES | {"course.toml": settings})
    first, is_generated = grade(tmp_path, "--no-sandbox")
    assert is_generated and first["exercises"][0]["diagnosis"]["name"] == "squares"
    assert grade(tmp_path, "--no-sandbox") == (first, False)
    for name, content in {
        "least.txt": "200",
        "shared/offsets.py": "OFFSET = 1000",
        HIDDEN: FILES[HIDDEN].replace("+ 0", "+ 10"),
        "solutions/toy/double.py": "def double(items): return [n + n for n in items]",
        MISTAKE: COURSE[MISTAKE].replace("item * item", "-item"),
    }.items():
        write_files(tmp_path, {name: content})
        result, is_generated = grade(tmp_path, "--no-sandbox")
        assert is_generated, name
    assert result["exercises"][0]["diagnosis"]["name"] != "squares"


def test_a_kernel_can_neither_read_nor_write_it(tmp_path):
    folder = tmp_path / "cache/bpe-grader/courses"
    folder.mkdir(mode=0o700, parents=True)
    (folder / "canary").write_text("kept")
    cells = [f"open({str(folder / 'canary')!r}, {mode!r})" for mode in "rw"]
    write_course(tmp_path, {"class/ada.ipynb": tuple(cells)})
    result, _ = grade(tmp_path)
    assert sum("PermissionError" in note for note in result["notes"]) == 2
    assert (folder / "canary").read_text() == "kept" and len(list(folder.iterdir())) > 1


@pytest.fixture
def folder(tmp_path, monkeypatch):
    monkeypatch.setattr("grader.judge.cache.user_cache_path", lambda _: tmp_path)
    return tmp_path / "courses"


def remembered(value, version="1"):
    with tempfile.TemporaryDirectory() as temporary:
        return open_cache(version, temporary).remember("name", lambda: value)


def test_another_version_or_package_is_another_entry(folder, monkeypatch):
    assert [remembered("a"), remembered("b"), remembered("c", version="2")] == ["a", "a", "c"]
    (folder.parent / "numbers-2.0.dist-info").mkdir()
    monkeypatch.syspath_prepend(folder.parent)
    assert remembered("d") == "d"


def test_a_damaged_entry_is_worked_out_again(folder):
    remembered("a")
    (entry,) = folder.iterdir()
    entry.write_bytes(entry.read_bytes()[:-3])
    assert [remembered("b"), remembered("c")] == ["b", "b"]


@pytest.mark.parametrize("fault", ["open to others", "a link", "a file"])
def test_a_folder_that_is_not_private_is_not_used(folder, fault):
    remembered("planted")
    if fault == "open to others":
        folder.chmod(0o707)
    else:
        moved = folder.rename(folder.with_name("moved"))
        folder.symlink_to(moved) if fault == "a link" else folder.touch()
    assert [remembered("a"), remembered("b")] == ["a", "b"]


def test_the_oldest_entries_are_removed(folder):
    folder.mkdir(mode=0o700)
    for number in range(MOST_ENTRIES):
        (folder / str(number)).touch()
        os.utime(folder / str(number), (number, number))
    remembered("a")
    assert len(list(folder.iterdir())) == MOST_ENTRIES and not (folder / "0").exists()
    assert remembered("b") == "a"
