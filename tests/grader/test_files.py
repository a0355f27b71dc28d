"""Reading one student's folder or zip, however it was made."""

import io
import os
import stat
import struct
import tracemalloc
import zipfile
from contextlib import suppress
from pathlib import PurePosixPath

import pytest
from classes import put, zipped
from hypothesis import given, settings
from hypothesis import strategies as st

from grader.errors import Unreadable
from grader.submissions import files as limits
from grader.submissions.entries import Entry, on_disk
from grader.submissions.files import MB, read_files, unpack

WORK = {"hw.ipynb": b"{}"}
CLUTTER = [
    "__MACOSX/._hw.ipynb",
    ".DS_Store",
    ".ipynb_checkpoints/hw-checkpoint.ipynb",
    ".git/config",
    "__pycache__/hw.pyc",
    "env/pyvenv.cfg",
    "env/bin/activate_this.py",
    "env/lib/python3.12/site-packages/six.py",
]


def unzip(content):
    return unpack(Entry("hw.zip", len(content), open=lambda: io.BytesIO(content)))


def test_a_folder_and_its_zip_read_alike_without_clutter(tmp_path):
    wanted = WORK | {"data/é.txt": b"text"}
    everything = wanted | dict.fromkeys(CLUTTER, b"x")
    assert read_files(put(tmp_path, everything)) == wanted
    assert unzip(zipped(everything)) == (wanted, [])


def test_an_environment_made_beside_the_work_hides_only_itself(tmp_path):
    assert read_files(put(tmp_path, WORK | {"pyvenv.cfg": "", "bin/pip.py": ""})) == WORK


def test_clutter_does_not_count_towards_the_limit():
    many = [f"{index}.py" for index in range(limits.MAX_ENTRIES + 1)]
    assert unzip(zipped(WORK | {f".venv/{name}": b"" for name in many})).files == WORK
    with pytest.raises(Unreadable, match="more than 2,000 files"):
        unzip(zipped(dict.fromkeys(many, b"")))


def test_links_and_special_files_are_named_and_never_read(tmp_path):
    secret = put(tmp_path / "secret", {"a.py": "canary", "b.py": "canary"})
    student = put(tmp_path / "student", WORK)
    (student / "soft.py").symlink_to(secret / "a.py")
    (student / "folder").symlink_to(secret)
    (student / "hard.py").hardlink_to(secret / "b.py")
    os.mkfifo(student / "pipe.py")
    pipe = os.open(student / "pipe.py", os.O_RDWR)  # so that opening it could not block
    files, left_out = unpack(on_disk(student))
    os.close(pipe)
    assert files == WORK
    assert [("link or a special file" in note) for note in left_out] == [True] * 4


def test_a_zip_cannot_link_or_climb():
    link = zipfile.ZipInfo("link.py")
    link.external_attr = (stat.S_IFLNK | 0o777) << 16
    names = [link, "../up.py", "a/../../up.py", "..\\up.py", "/top/hw.py"]
    files, left_out = unzip(zipped([(name, b"x") for name in names]))
    assert files == {"top/hw.py": b"x"}
    assert len(left_out) == 4
    assert "Left out ../up.py: its name leads out of the zip." in left_out


def test_clashing_names_all_survive():
    names = ["hw.py", "HW.py", "hw.py", "hw.py/inner.py"]
    files = unzip(zipped([(name, str(index)) for index, name in enumerate(names)])).files
    assert sorted(files.values()) == [b"0", b"1", b"2", b"3"]
    assert len({name.split("/")[0].lower() for name in files}) == 4


def test_names_in_any_encoding(tmp_path):
    unflagged = zipped({"XXX.py": b"x"}).replace(b"XXX", "e\u0301".encode())
    assert list(unzip(unflagged).files) == ["é.py"]
    with suppress(OSError):  # macOS has no such names
        put(tmp_path, {os.fsdecode(b"caf\xe9.py"): "x"})
        assert list(read_files(tmp_path)) == ["caf\ufffd.py"]


def test_zips_are_opened_to_a_stated_depth():
    content = zipped(WORK)
    for _ in range(limits.MAX_ZIP_DEPTH - 1):
        content = zipped({"inner.zip": content})
    assert unzip(content).files == WORK
    with pytest.raises(Unreadable, match="only 3 deep"):
        unzip(zipped({"inner.zip": content}))


def test_a_video_or_a_bad_zip_beside_a_large_notebook_is_only_left_out(tmp_path):
    put(tmp_path, {"hw.ipynb": b" " * 20 * MB, "data.zip": "not a zip", "demo.mp4": ""})
    os.truncate(tmp_path / "demo.mp4", 100 * MB)
    files, left_out = unpack(on_disk(tmp_path))
    assert list(files) == ["hw.ipynb"]
    assert left_out == [
        "Left out data.zip: it is damaged, or not a zip.",
        "Left out demo.mp4: it is too large (100 MB).",
    ]


@pytest.mark.parametrize(("stated", "cause"), [(70 * MB, "limit of 64 MB"), (9, "cannot be open")])
def test_a_bomb_is_not_unpacked_whatever_size_it_states(stated, cause):
    size = struct.Struct("<I").pack
    bomb = zipped({"hw.ipynb": bytes(20 * MB)}).replace(size(20 * MB), size(stated))
    tracemalloc.start()
    with pytest.raises(Unreadable, match=cause):
        unzip(bomb)
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert peak < 2 * MB


def padded():
    content = bytearray(zipped({"hw.py": bytes(5000)}, zipfile.ZIP_STORED))
    struct.pack_into("<I", content, content.index(b"PK\x01\x02") + 24, 1)  # its unpacked size
    return bytes(content)


def encrypted():
    content = bytearray(zipped(WORK))
    content[content.index(b"PK\x01\x02") + 8] |= 1
    return bytes(content)


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        (encrypted(), "password"),
        (zipped(WORK)[:-30], "damaged"),
        (zipped(WORK, zipfile.ZIP_BZIP2), "compression method"),
        (padded(), "its zip is damaged"),
        (zipped({}), "no file"),
        (zipped({"a/" * 2000 + "hw.py": b""}), "too deep"),
        (b"PK\x01\x02" * (limits.MAX_ZIP_MEMBERS + 1), "more than 100,000"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_the_cause_is_given_in_words(content, cause):
    with pytest.raises(Unreadable, match=cause):
        unzip(content)


PARTS = st.sampled_from(["a", "A", "1_a", "a.zip", "..", ".", "", "/", "\\", "é", "x" * 300])


@settings(derandomize=True, deadline=None, max_examples=150)
@given(
    st.lists(st.lists(PARTS, min_size=1, max_size=4).map("/".join).filter(bool), max_size=5),
    st.lists(st.tuples(st.integers(0, 999), st.integers(0, 255)), max_size=2),
)
def test_any_zip_gives_safe_paths_or_a_clean_refusal(names, damage):
    content = bytearray(zipped([(name, zipped(WORK)) for name in names]))
    for place, byte in damage:
        content[place % len(content)] = byte
    with suppress(Unreadable):
        paths = [PurePosixPath(name.casefold()) for name in unzip(bytes(content)).files]
        assert len(set(paths)) == len(paths)
        for path in paths:
            assert not path.is_absolute() and ".." not in path.parts
            assert all(len(part.encode()) < 256 for part in path.parts)
            assert not set(path.parents) & set(paths)
