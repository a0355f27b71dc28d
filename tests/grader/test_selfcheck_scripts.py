"""`check` agrees with the grader on notebooks that run a script of the student's."""

import re

import pytest
from as_a_student import checked_by_a_student
from support import REPO, notebook, run_grader, solved
from toy import results_in, write_files

COUNT, MERGE, *REST = solved()
STUB = "def merge(ids, pair, new_id):\n    raise NotImplementedError"
DRAFT = "def merge(ids, pair, new_id):\n    return ids"
TQDM = "from tqdm import tqdm"
COUNT_WITH_BAR = f"{COUNT}\n_count = count_pairs\ndef count_pairs(ids): return _count([*tqdm(ids)])"
MERGE_WITH_BAR = (
    f"{MERGE}\n_merge = merge\ndef merge(ids, *rest): return _merge([*tqdm(ids)], *rest)"
)
NOT_INSTALLED = "import sys\nif '__grader__' not in globals(): sys.modules['tqdm'] = None"


def script(*lines):
    return "\n".join(["%%writefile mine.py", *lines])


# Each notebook also has the other exercises. Its `count_pairs` uses a progress bar.
RIGHT = {
    "run": (script(MERGE), "%run mine.py"),
    "stub_above": (script(MERGE), STUB, "%run mine.py"),
    "stub_below": (script(MERGE), "%run mine", STUB),
    "stub_in_the_same_cell": (script(MERGE), f"%run mine.py\n{STUB}"),
    "draft_above": (script(MERGE), DRAFT, "%run -t './mine.py'"),
    "draft_in_the_script": (script(DRAFT), "%run mine.py", MERGE),
    "variable": (script("N = 0"), "N = 1", "%run mine.py", MERGE.replace("= 0", "= N")),
    "shared_variables": (script(MERGE_WITH_BAR), DRAFT, "%run -i mine.py"),
    "own_variables": (script(TQDM, MERGE_WITH_BAR), DRAFT, "%run mine.py", "_merge = None"),
    "exec": (script(MERGE_WITH_BAR), DRAFT, "exec(open('mine.py').read())"),
    "as_a_module": (script(MERGE), STUB, "%run -m mine"),
    "as_a_module_above_the_stub": (script(MERGE), "%run -m mine", STUB),
    "under_a_condition": (script(MERGE), STUB, "if True:\n    %run mine.py"),
    "edited_after_a_check": (
        *(script(DRAFT), "if True:\n    %run mine.py", "check()"),
        *(script(MERGE), "if True:\n    %run mine.py"),
    ),
    "fails_at_its_end": (script(MERGE, "1 / 0"), DRAFT, "%run mine.py"),
    "exits": (script(MERGE, "if __name__ == '__main__': raise SystemExit"), "%run mine.py"),
    "needs_widgets": (script("from tqdm.notebook import tqdm", MERGE_WITH_BAR), "%run mine.py"),
    "no_tqdm_in_the_script": (NOT_INSTALLED, script(TQDM, MERGE_WITH_BAR), "%run mine.py"),
    "no_tqdm_above_the_run": (NOT_INSTALLED, script(MERGE), f"{TQDM}\n%run mine.py"),
    "no_tqdm_shared": (NOT_INSTALLED, script(MERGE_WITH_BAR), "%run -i mine.py"),
    "no_tqdm_in_a_module": (NOT_INSTALLED, script(TQDM, MERGE_WITH_BAR), "from mine import *"),
    "no_such_script": ("%run absent.py", MERGE),
    "syntax_error_in_the_script": (script("def merge(:"), MERGE, "%run mine.py"),
}
WRONG = {
    "replaces_the_answer": (script(DRAFT), MERGE, "%run mine.py"),
    "cannot_see_the_notebook": (script(MERGE_WITH_BAR), "%run mine.py"),
    "forbidden_package": (script("import click", MERGE), STUB, "%run mine.py"),
}
NOTEBOOKS = {
    name: (*cells[:1], TQDM, COUNT_WITH_BAR, *REST, *cells[1:])
    for name, cells in (RIGHT | WRONG).items()
}


@pytest.fixture(scope="module")
def graded(tmp_path_factory):
    root = tmp_path_factory.mktemp("scripts")
    files = {f"{name}.ipynb": notebook(*cells) for name, cells in NOTEBOOKS.items()}
    write_files(root / "class", files)
    options = ["--out", root / "out", "--no-sandbox", "--jobs", 1]
    finished = run_grader("grade", "bpe", root / "class", *options, cwd=REPO)
    assert finished.returncode == 0, finished.stderr
    return results_in(root / "out")


@pytest.fixture(scope="module")
def checked():
    return checked_by_a_student("bpe", NOTEBOOKS)


@pytest.mark.parametrize("name", NOTEBOOKS)
def test_the_check_and_the_grader_agree(graded, checked, name):
    passed = re.findall(r"(\w+): the visible tests pass", checked[name].partition("hidden ones")[0])
    assert (graded[name]["score"] == 100) == (name in RIGHT), graded[name]["notes"]
    assert (len(passed) == 5) == ("merge" in passed) == (name in RIGHT), checked[name]


def test_a_check_does_not_repeat_a_script_s_demo(tmp_path):
    demo = f"if __name__ == '__main__':\n    with open({str(tmp_path / 'log')!r}, 'a') as log:"
    cells = [TQDM, COUNT_WITH_BAR, script(MERGE, demo, "        log.write('ran')"), "%run mine.py"]
    assert "merge: the visible tests pass" in checked_by_a_student("bpe", {"work": cells})["work"]
    assert (tmp_path / "log").read_text() == "ran"
