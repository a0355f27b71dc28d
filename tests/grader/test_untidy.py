"""Right answers in every state of untidiness get full marks; what cannot be read is said so."""

import io
import json
import re
import shutil
import textwrap
import zipfile
from unittest.mock import ANY

import pytest
from as_a_student import checked_by_a_student
from support import REPO, notebook, run_grader, solved
from toy import failures, results_in, scores, write_files

CELLS = solved()
COUNT, MERGE, TRAIN, ENCODE, DECODE = CELLS
STUB = "def merge(ids, pair, new_id):\n    raise NotImplementedError"
NO_NUMPY = (
    "ModuleNotFoundError: No module named 'numpy': it is not among the packages that this "
    "assignment allows, or the files handed in"
)
CLEAN = notebook(*CELLS)
MODULES = {path.name: path.read_bytes() for path in (REPO / "solutions/bpe").glob("*.py")}


def edited(edit):
    document = json.loads(CLEAN)
    edit(document)
    return json.dumps(document).encode()


def each_cell(**fields):
    return edited(lambda document: [cell.update(fields) for cell in document["cells"]])


def zipped(files):
    with zipfile.ZipFile(buffer := io.BytesIO(), "w") as archive:
        for name, content in files.items():
            archive.writestr(name, content)
    return buffer.getvalue()


def inside_merge(line):
    wrapper = f"def merge(*arguments):\n    {line}\n    return _merge(*arguments)"
    return (*CELLS, "_merge = merge", wrapper)


VERSION_3 = {
    "nbformat": 3,
    "nbformat_minor": 0,
    "metadata": {"name": ""},
    "worksheets": [
        {
            "cells": [
                {"cell_type": "heading", "level": 1, "source": "BPE"},
                *(
                    {"cell_type": "code", "input": it, "outputs": [], "language": "python"}
                    for it in CELLS
                ),
            ]
        }
    ],
}
OUTPUT = {"output_type": "stream", "name": "stdout", "text": "x" * 10**6}
NOTEBOOKS = {
    "reordered": tuple(reversed(CELLS)),
    "duplicated": (*CELLS, *CELLS),
    "one_cell": ("\n".join(CELLS),),
    "import_below": ("@functools.wraps(len)\ndef helper(): ...", *CELLS, "import functools"),
    "table_above_its_helper": (
        "START = first_id()",
        "def first_id(): return 256",
        *(it.replace("256", "START") for it in CELLS),
    ),
    "no_metadata": edited(lambda it: [part.pop("metadata") for part in (it, *it["cells"])]),
    "r_kernel": edited(lambda it: it["metadata"].update(kernelspec={"name": "ir"})),
    "jupyterlite": edited(lambda it: it["metadata"].update(kernelspec={"name": "python"})),
    "colab": edited(lambda it: it.update(nbformat_minor=0, metadata={"colab": {}})),
    "vs_code": each_cell(id="same", metadata={"vscode": {"languageId": "python"}}),
    "markdown": edited(
        lambda it: it["cells"].append({"cell_type": "markdown", "source": "merge = len\nWhy?"})
    ),
    "tagged": each_cell(metadata={"tags": ["skip-execution"]}),
    "version_3": json.dumps(VERSION_3).encode(),
    "bom_and_crlf": b"\xef\xbb\xbf" + notebook(*(it.replace("\n", "\r\n") for it in CELLS)),
    "utf_16": CLEAN.decode().encode("utf-16"),
    "large_outputs": each_cell(outputs=[OUTPUT]),
    "magics": (
        "%pip install regex\n!wget http://localhost/text\n%matplotlib inline\n" + COUNT,
        "\n%%time\n1 / 0\n" + MERGE,
        "%%capture\n" + TRAIN,
        "files = !ls\nlen?\n%time x = 1\n" + ENCODE,
        "%%bash\necho hello",
        DECODE,
    ),
    "missing_things": (
        "import torch\nfrom tqdm import tqdm",
        "open('no.txt')\n" + "\n".join(CELLS),
    ),
    "optional_import": (
        "try:\n    import numpy\nexcept ImportError:\n    START = 256",
        *(it.replace("256", "START") for it in CELLS),
    ),
    "type_not_imported": tuple(it.replace("list[", "List[") for it in CELLS),
    "unfinished": ("def todo(:\n    x = (\n" + COUNT + "\nprint('oops\n" + MERGE, *CELLS[2:], "if"),
    "unfinished_by_a_string": ('text = """\nnot code\n"""\nx = = 1\n' + COUNT, *CELLS[1:]),
    "stops": ("input()", "breakpoint()", "exit()\n" + COUNT, "raise SystemExit", *CELLS[1:]),
    "awaits": ("import asyncio\nawait asyncio.sleep(0)\n" + COUNT, *CELLS[1:]),
    "only_in_jupyter": (
        "%autosave 0\n%cd .\n%config InlineBackend.figure_format = 'retina'",
        "assert get_ipython().kernel and 'IPKernelApp' in get_ipython().config",
        *CELLS,
    ),
    "displays": ("from IPython.display import HTML\ndisplay(HTML('x' * 10**6))", *CELLS),
    "long_training": (*CELLS[:3], "train(str(7**5000) * 99, 9999)\n" + ENCODE, DECODE),
    "endless_loop": ("while True: pass\nSTART = int('256')", *CELLS, "assert START == 256"),
    "loop_that_catches_all": ("while True:\n  try:\n    while True: pass\n  except: pass", *CELLS),
    "sleeps": ("import time\ntime.sleep(1000)\n" + COUNT, *CELLS[1:]),
    "fills_memory": ("hog = []\nwhile True: hog.append(bytes(2**26))", *CELLS),
    "crashes": (COUNT, "import ctypes\nctypes.string_at(0)\n" + MERGE, *CELLS[2:]),
    "crashes_often": ("import os\n" + "os._exit(1)\n" * 12, *CELLS),
    "prints": inside_merge("print('\\ud800', arguments)"),
    "saves_a_file": inside_merge("open('log.txt', 'w').close()"),
    "pauses_in_a_function": inside_merge("breakpoint()"),
    "shadows": (*CELLS, "type = repr = isinstance = open = id = 5", "for merge in [1]: pass"),
    "shadows_what_it_calls": (*CELLS, "list = encode('a', {})\nmax = len = 0\nbytes = b''"),
    "one_import_of_several": (
        "import numpy, operator\nfrom math import nothing, floor",
        *(it.replace("256", "floor(operator.pos(256))") for it in CELLS),
    ),
    "lost_default_and_decorator": (
        "from numba import njit\ncorpus = open('/content/corpus.txt').read()",
        *(it for it in CELLS if it is not TRAIN),
        TRAIN.replace("def train(", "def _train("),
        "@njit\ndef train(text=corpus, size=300): return _train(text, size)",
    ),
    "stray_sum": (*CELLS, "sum = 0", *inside_merge("sum([])")[-2:]),
    "tqdm": inside_merge("from tqdm.auto import tqdm; list(tqdm(arguments, desc='Merging'))"),
    "tqdm_in_every_form": (
        "import tqdm.notebook\nfrom tqdm import trange\nfrom rich.progress import track",
        "with tqdm.tqdm(total=9) as bar:\n    bar.update(1), bar.set_postfix(a=bar.n)",
        "START = len(tqdm.notebook.tqdm([0] * 200)) + len([*trange(50), *track(range(6))])",
        *(it.replace("256", "START") for it in CELLS),
    ),
    "imports_the_same_names": (*CELLS, "from heapq import merge", "from codecs import *"),
    "trial_in_timeit": (*CELLS, "%%timeit -n1 -r1\ndef merge(a, b, c): return a"),
    "installs_when_an_import_fails": (
        "try:\n    import regex, operator\n    from math import floor\n"
        "except ImportError:\n    !pip install regex\n    import regex",
        *(it.replace("256", "floor(operator.pos(256))") for it in CELLS),
    ),
    "slow_demo_then_a_table": (
        *["while True: pass"] * 2,
        "import time\nTABLE = []\ndef fill():\n    end = time.process_time() + 0.1\n"
        "    while time.process_time() < end: pass\n    TABLE.append(256)",
        "fill()",
        *(it.replace("256", "TABLE[0]") for it in CELLS),
    ),
    "rebinds_to_result": (*CELLS, "encode = encode('a', {})"),
    "leftover_stub": (*CELLS, STUB),
    "stub_first": (STUB, *CELLS),
    "writes_a_module": ("%%writefile mine.py\n" + MERGE, "from mine import *", COUNT, *CELLS[2:]),
}
UNTOUCHED = notebook(STUB)
RIGHT = {f"{name}.ipynb": content for name, content in NOTEBOOKS.items()} | {
    "Übung 1 (final).IPYNB": CLEAN,
    "script.py": "\n".join(CELLS).replace("\n", "\r\n").encode("utf-8-sig"),
    "from_colab.py": "\n".join(
        [
            *(COUNT, MERGE, "# Commented out IPython magic to ensure Python compatibility."),
            *("# %%time", textwrap.indent(TRAIN, "# ", lambda _: True), ENCODE, DECODE),
        ]
    ).encode(),
    "as_text/work.ipynb.txt": CLEAN,
    "all_in_train/train.py": "\n".join(CELLS).encode(),
    "own_module/work.ipynb": ("from mine import *", *CELLS[3:]),
    "own_module/mine.py": "\n".join(["import torch", *CELLS[:3]]).encode(),
    "own_module_overruled/work.ipynb": ("from mine import *", *CELLS),
    "own_module_overruled/mine.py": b"def merge(ids, pair, new_id): return ids",
    "own_data/work.ipynb": (
        "START = int(open('data/start').read())",
        *(it.replace("256", "START") for it in CELLS),
    ),
    "own_data/data/start": b"256",
    "from_a_mac.zip": zipped(
        {
            "hw/work.ipynb": CLEAN,
            "__MACOSX/hw/._work.ipynb": b"\0\5",
            "hw/.ipynb_checkpoints/work-checkpoint.ipynb": UNTOUCHED,
        }
    ),
    "several/bpe.ipynb": UNTOUCHED,
    "several/copy of bpe.ipynb": CLEAN,
    "several/scratch.py": b"print(1)",
    "toss_up/a.ipynb": CLEAN,
    "toss_up/b.ipynb": tuple(solved(merge="def merge(ids, pair, new_id): return ids")),
    **{f"modules/{name}": content for name, content in MODULES.items()},
    **{
        f"private_helpers/{name}": content + f"\ndef _helper(): return {name!r}".encode()
        for name, content in MODULES.items()
    },
    "private_helpers/decode.py": MODULES["decode.py"] + b"\ndef merge(a, b): return a + b",
}
UNREADABLE = {
    "truncated": (CLEAN[:500], "cut short"),
    "conflict": (b"{\n<<<<<<< HEAD\n1\n=======\n2\n>>>>>>> theirs\n}", "conflict markers"),
    "pdf": (b"%PDF-1.7\n\xe2\xe3", "really a PDF"),
    "html": (b"\n<!DOCTYPE html><html>", "really a web page"),
    "empty": (b"", "empty"),
    "other_json": (b"[1, 2]", "no notebook's cells"),
    "deep_json": (b"[" * 10**5, "not valid"),
}
WRONG = {
    "misnamed.ipynb": (COUNT.replace("def count_pairs", "def get_stats"), *CELLS[1:]),
    "other_arguments.ipynb": (*CELLS[:4], "def decode(ids): return ''"),
    "in_a_class.ipynb": (*CELLS[:4], "class Tokenizer:\n    def decode(self, ids): ..."),
    "raises.ipynb": (*CELLS[:4], "\n\ndef decode(ids, merges):\n    return merges[-1]"),
    "needs_a_package.ipynb": ("import numpy", *CELLS[:4], "def decode(i, m): return numpy.sum(i)"),
    "imports_inside.ipynb": (*CELLS[:4], "def decode(ids, merges):\n    import numpy"),
    "failed_import.ipynb": (
        "import numpy as np\nSTART = int(np.int64(256))",
        *CELLS[:4],
        DECODE.replace("256", "START"),
    ),
    "fallback_fails.ipynb": (
        "try:\n    import numpy as lib\nexcept ImportError:\n    import math as lib",
        "START = int(lib.power(2, 8))",
        *CELLS[:4],
        DECODE.replace("256", "START"),
    ),
    "missing_colon.ipynb": (*CELLS[:4], "def decode(ids, merges)\n    return ''"),
    "broken_final_version.ipynb": (*CELLS[:4], "decode = max", "def decode(i, m):\n  return (1"),
    "table_cut_short.ipynb": (
        "SIZE = []\nwhile True: SIZE[:] = [1]",
        *CELLS[:4],
        DECODE.replace("256", "SIZE[0]"),
    ),
    "wrong_beside_a_skip.ipynb": (
        "import torch\ntext = open('no.txt').read()",
        *CELLS[:4],
        "def decode(text, merges):\n    return torch.f() if text is None else '?'",
    ),
    "other_assignment.ipynb": ("x = 1",),
    "fork/course.toml": b"",
    "fork/mine.ipynb": tuple(CELLS[:4]),
    **{f"fork/solutions/bpe/{name}": content for name, content in MODULES.items()},
    "damaged_beside_untouched/mine.ipynb": CLEAN[:500],
    "damaged_beside_untouched/bpe.ipynb": UNTOUCHED,
}


@pytest.fixture(scope="module")
def results(tmp_path_factory):
    root = tmp_path_factory.mktemp("untidy")
    for part in ("exercises", "solutions/bpe", "tests/visible/bpe", "tests/hidden/bpe"):
        shutil.copytree(REPO / part, root / part)
    course = (REPO / "course.toml").read_text(encoding="utf-8")
    course += "\n[assignments.bpe.limits]\ntop_level_seconds = 0.5\nmemory_mb = 256\n"
    unreadable = {f"{name}.ipynb": content for name, (content, _) in UNREADABLE.items()}
    write_files(root, {"course.toml": course})
    write_files(root / "class", RIGHT | unreadable | WRONG)
    finished = run_grader("grade", "bpe", "class", "--out", "out", "--no-sandbox", cwd=root)
    assert (finished.returncode, finished.stderr) == (0, "")
    return results_in(root / "out")


@pytest.mark.parametrize("name", sorted({it.split("/")[0].rsplit(".", 1)[0] for it in RIGHT}))
def test_full_marks(results, name):
    assert results[name]["score"] == 100, (results[name]["notes"], failures(results[name])[:1])


# In a student's own Jupyter, these end in a restart of the kernel, and leave no check to ask.
FATAL = {"loop_that_catches_all", "sleeps", "fills_memory", "crashes", "crashes_often"}


def test_the_notebook_s_check_agrees_with_the_grader(results):
    notebooks = {
        name.removesuffix(".ipynb"): list(map(textwrap.dedent, cells))
        for name, cells in (RIGHT | WRONG).items()
        if isinstance(cells, tuple) and "/" not in name and name[:-6] not in FATAL
    }
    said = checked_by_a_student("bpe", notebooks)
    for name, printed in said.items():
        passed = [
            exercise["name"]
            for exercise in results[name]["exercises"]
            if all(test["passed"] for test in exercise["tests"] if not test["hidden"])
            and not exercise["stand_ins"]  # there, the notebook says which to fix first
        ]
        assert (
            re.findall(r"(\w+): the visible tests pass", printed.partition("hidden ones")[0])
            == passed
        ), (name, printed)
    for name in ("needs_a_package", "failed_import", "imports_inside"):
        assert "not among the packages that this assignment allows" in said[name]
    assert "Skipped in the cell `def decode(ids, merges)`, line 1" in said["missing_colon"]
    assert "`sum` hides Python's own" in said["stray_sum"]


@pytest.mark.parametrize(
    ("name", "note"),
    [
        ("magics", "cell 1, line 2: PermissionError: shell commands and installs are not run"),
        ("magics", "cell 2, line 3: ZeroDivisionError"),
        ("missing_things", "cell 1, line 1: ModuleNotFoundError: No module named 'torch'"),
        ("missing_things", "cell 2, line 1: FileNotFoundError"),
        ("unfinished_by_a_string", "cell 1, line 4: SyntaxError in Python 3."),
        ("stops", "cell 3, line 1: it asks Python to exit"),
        ("endless_loop", "cell 1, line 1: it ran out of time or memory"),
        ("sleeps", "cell 1, line 2: it ran out of time or memory"),
        ("fills_memory", "cell 1, line 2: it ran out of time or memory"),
        ("crashes", "cell 2, line 2: it crashed"),
        ("several", "Graded copy of bpe.ipynb"),
    ],
)
def test_notes_say_what_was_skipped(results, name, note):
    assert note in " ".join(results[name]["notes"])


@pytest.mark.parametrize(
    "name",
    ["import_below", "table_above_its_helper", "awaits", "displays", "markdown", "only_in_jupyter"],
)
def test_what_ran_in_the_end_needs_no_note(results, name):
    assert results[name]["notes"] == []


def test_a_long_statement_does_not_starve_the_next(results):
    assert len(results["endless_loop"]["notes"]) == 1


def test_only_real_doubts_are_flagged(results):
    assert {name: " ".join(it["concerns"]) for name, it in results.items() if it["concerns"]} == {
        "toss_up": "Toss-up: graded a.ipynb, but b.ipynb has answers too.",
        "needs_a_package": f"decode lost points after cell 1, line 1 was skipped: {NO_NUMPY}",
        "imports_inside": "decode lost points to a limit, or a package or file it may not use.",
        "failed_import": f"decode lost points after cell 1, line 1 was skipped: {NO_NUMPY}",
        "fallback_fails": ANY,
        "missing_colon": ANY,
        "broken_final_version": ANY,
        "table_cut_short": ANY,
        "other_assignment": (
            "It has none of the names that are asked for. Is it work for this assignment?"
        ),
    }


@pytest.mark.parametrize("name", [*UNREADABLE, "damaged_beside_untouched"])
def test_unreadable_has_no_score_and_a_cause(results, name):
    assert (results[name]["status"], results[name]["score"]) == ("unreadable", None)
    assert UNREADABLE.get(name, UNREADABLE["truncated"])[1] in results[name]["notes"][0]


@pytest.mark.parametrize(
    ("name", "found", "expected"),
    [
        ("misnamed", "Found get_stats(ids)", "Expected count_pairs(ids)"),
        ("other_arguments", "Found decode(ids), which", "Expected decode(ids, merges)"),
        ("in_a_class", "class Tokenizer", "Expected decode(ids, merges), outside any class"),
    ],
)
def test_a_missing_function_says_what_was_found(results, name, found, expected):
    message = failures(results[name])[0]["message"]
    assert found in message and expected in message
    assert list(scores(results[name]).values()).count(0) == 1


def test_in_a_fork_of_the_course_its_solutions_are_not_graded(results):
    assert (results["fork"]["file"], scores(results["fork"])["decode"]) == ("mine.ipynb", 0)


def test_an_exception_shows_the_student_s_line_alone(results):
    failure = failures(results["raises"])[0]
    assert failure["message"] == "KeyError: -1"
    assert failure["trace"] == [{"where": "cell 5", "line": 4, "code": "return merges[-1]"}]


@pytest.mark.parametrize(
    ("name", "code", "why", "cause"),
    [
        ("missing_colon", "def decode(ids, merges)", "SyntaxError", "answer"),
        ("broken_final_version", "  return (1", "never closed", "answer"),
        ("failed_import", "import numpy as np", "not among the packages", "rule"),
        ("table_cut_short", "while True: SIZE[:] = [1]", "gets 0.5 s and 256 MB", "rule"),
    ],
)
def test_the_skipped_statement_stands_at_the_failure(results, name, code, why, cause):
    for failure in failures(results[name]):
        assert (failure["skipped"]["code"], failure["cause"]) == (code, cause)
        assert why in failure["why_skipped"]
    assert failures(results[name]) and "Nothing is named" not in str(failures(results[name]))


def test_a_skipped_statement_is_not_blamed_for_a_wrong_answer(results):
    found = failures(results["wrong_beside_a_skip"])
    assert {(failure["skipped"], failure["cause"]) for failure in found} == {(None, "answer")}
