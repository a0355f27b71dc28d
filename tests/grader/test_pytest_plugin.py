"""Installing the grader changes plain pytest in our courses, and nowhere else."""

import shutil
import subprocess
import sys
import zipfile
from importlib import metadata
from pathlib import Path

import pytest
from support import REPO, run_grader

COURSE = Path(__file__).with_name("format_1") / "course"
SETTINGS = (COURSE / "course.toml").read_text(encoding="utf-8")
AS_MODULE, AS_SCRIPT = [sys.executable, "-m", "pytest"], [Path(sys.executable).with_name("pytest")]
ENGINE_IS_NOT_IMPORTED = "import sys\ndef test_alone(): assert 'grader' not in sys.modules\n"
OWN_GRADER_IS_IMPORTED = "import grader\ndef test_own(): assert grader.MINE\n"


def run_pytest(folder, command=AS_MODULE):
    """What pytest prints. Other plugins are left out, since they only cost time."""
    others = [
        f"-pno:{plugin.name}"
        for plugin in metadata.entry_points(group="pytest11")
        if plugin.dist.name != "bpe-grader"
    ]
    run = subprocess.run([*command, *others], cwd=folder, capture_output=True)
    return run.returncode, (run.stdout + run.stderr).decode()


def write(folder, files):
    for name, text in files.items():
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_text(text, encoding="utf-8")


def test_the_installed_plugin_is_up_to_date():
    installed = metadata.distribution("bpe-grader").locate_file("pytest_bpe_grader.py")
    source = REPO / "grader/judge/plugin.py"
    assert installed.read_bytes() == source.read_bytes(), "pip install --editable . again"


@pytest.mark.parametrize("command", [AS_MODULE, AS_SCRIPT], ids=["python -m pytest", "pytest"])
@pytest.mark.parametrize("own_module", ["grader.py", "grader/__init__.py"])
def test_a_project_keeps_its_own_grader_module(tmp_path, own_module, command):
    write(tmp_path, {own_module: "MINE = True\n", "test_own.py": OWN_GRADER_IS_IMPORTED})
    code, output = run_pytest(tmp_path, command)
    assert code == 0, output


@pytest.mark.parametrize(
    "files",
    [
        {},
        {"course.toml": 'name = "Algebra"\n'},
        {"course.toml": "[not toml"},
        {"course.toml/notes.txt": ""},
        {"course.toml": '[assignments.week1]\nexercises = ["sums"]\n'},
        {"course.toml": '[assignments.week1.exercises.sums]\nfile = "sums.c"\n'},
        {"course.toml": '[build]\ndefines = ["DEBUG"]\n'},
        {"course.toml": 'name = "Laid out like ours"\n', "exercises/week1/sums.py": ""},
    ],
    ids=str,
)
def test_an_unrelated_project_imports_nothing_of_the_engine(tmp_path, files):
    write(tmp_path, files | {"tests/visible/week1/test_sums.py": ENGINE_IS_NOT_IMPORTED})
    code, output = run_pytest(tmp_path)
    assert code == 0, output


@pytest.mark.parametrize(
    ("settings", "error"),
    [
        (SETTINGS.replace("defines", "define").encode(), "define: unknown key"),
        (SETTINGS.replace("assignments", "asignments").encode(), "asignments: unknown key"),
        (SETTINGS.replace(".exercises.", ".exercise.").encode(), "exercise: unknown key"),
        (SETTINGS.replace("]\n", "\n").encode(), "is not valid TOML"),
        (SETTINGS.encode("utf-16"), "is not valid TOML in UTF-8"),
    ],
    ids=["defines", "assignments", "exercises", "brackets", "UTF-16"],
)
def test_a_faulty_course_of_ours_gets_our_error(tmp_path, settings, error):
    shutil.copytree(COURSE, tmp_path, dirs_exist_ok=True)
    (tmp_path / "course.toml").write_bytes(settings)
    code, output = run_pytest(tmp_path)
    assert code == pytest.ExitCode.USAGE_ERROR, output
    assert error in output and "course.toml" in output and "Traceback" not in output


def test_our_course_is_found_from_a_folder_inside_it(tmp_path):
    shutil.copytree(COURSE, tmp_path, dirs_exist_ok=True)
    (tmp_path / "pytest.toml").unlink()
    code, output = run_pytest(tmp_path / "tests/visible/weather")
    assert code == 0 and "run on the reference solutions" in output, output


def test_the_wheel_in_a_release_carries_the_plugin(tmp_path):
    out = tmp_path / "release"
    run = run_grader("release", "weather", "--for=gradescope", "--out", out, "--course", COURSE)
    assert run.returncode == 0, run.stderr
    shutil.unpack_archive(out / "autograder.zip", tmp_path / "unpacked")
    [wheel] = (tmp_path / "unpacked").rglob("*.whl")
    with zipfile.ZipFile(wheel) as archive:
        plugin = archive.read("pytest_bpe_grader.py")
    assert plugin == (REPO / "grader/judge/plugin.py").read_bytes()
