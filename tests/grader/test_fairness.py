"""A mistake costs once, a stand-in does no exercise's work, and our own faults cost nothing."""

import sys

import pytest
from as_a_student import checked_by_a_student
from handouts import Session
from support import REPO, notebook, run_grader, solved
from toy import (
    COURSE,
    RIGHT,
    TOTAL,
    failures,
    results_in,
    scores,
    with_tests,
    write_course,
    write_files,
)

from grader.course.config import load_assignment
from grader.release.notebook import handout

COUNT, MERGE, TRAIN, ENCODE, DECODE = solved()
UNWRITTEN = "def decode(ids, merges):\n    raise NotImplementedError"
WRONG_COUNT = """
def count_pairs(ids, counts=None, verbose=False):
    counts = {} if counts is None else counts
    for i in range(len(ids) - 2):
        counts[ids[i], ids[i + 1]] = counts.get((ids[i], ids[i + 1]), 0) + 1
    return counts
"""


def trainer(count, best="max(counts, key=counts.get)", after=""):
    return f"""
def train(text, vocab_size):
    ids, merges = list(text.encode()), {{}}
    while 256 + len(merges) < vocab_size and len(ids) > 1:
        {count}
        pair = {best}
        merges[pair] = 256 + len(merges)
        ids = merge(ids, pair, merges[pair])
    {after}
    return merges
"""


def with_wrong_count(*arguments):
    return solved(pair_counter=WRONG_COUNT, train=trainer(*arguments)), "pair_counter"


PLAIN_COUNT = "counts = count_pairs(ids)"
GUARDED = "merge = lambda ids, *rest: _merge(ids, *rest) if rest[0] in count_pairs(ids) else ids[:]"
# Each notebook, and the one exercise in which it should lose points.
ONE_MISTAKE = {
    "prints_an_unwritten_function": (
        solved(train=trainer(PLAIN_COUNT, after="print(decode(ids, merges))"), decode=UNWRITTEN),
        "decode",
    ),
    "calls_what_uses_does_not_list": (
        [*solved(pair_counter=WRONG_COUNT), "_merge = merge", GUARDED],
        "pair_counter",
    ),
    "accumulator": with_wrong_count("counts = {}; count_pairs(ids, counts)"),
    "accumulator_by_keyword": with_wrong_count("counts = {}; count_pairs(ids, counts=counts)"),
    "verbose": with_wrong_count("counts = count_pairs(ids, None, verbose=False)"),
    "counts_inside_max": with_wrong_count(
        "", "max(count_pairs(ids), key=lambda p: count_pairs(ids)[p])"
    ),
}


def grade(folder, assignment, notebooks, course=REPO, code=0):
    write_files(
        folder / "class", {f"{name}.ipynb": notebook(*notebooks[name]) for name in notebooks}
    )
    command = "grade", assignment, folder / "class", "--out", folder / "out", "--no-sandbox"
    finished = run_grader(*command, cwd=course)
    assert finished.returncode == code, finished.stderr
    return results_in(folder / "out")


def lost(result):
    return [part["name"] for part in with_tests(result) if part["score"] < part["max_score"]]


def test_a_mistake_costs_only_its_own_exercise(tmp_path):
    results = grade(tmp_path, "bpe", {name: cells for name, (cells, _) in ONE_MISTAKE.items()})
    expected = {name: [exercise] for name, (_, exercise) in ONE_MISTAKE.items()}
    assert {name: lost(result) for name, result in results.items()} == expected


def test_a_trainer_that_only_calls_the_unwritten_fast_one_earns_nothing(tmp_path):
    unwritten = "def train_fast(pieces, num_merges):\n    raise NotImplementedError"
    lazy = "_train = train\ndef train(*given):\n    train_fast({}, 0)\n    return _train(*given)"
    cells = [*solved("gpt2", train_fast=unwritten), lazy]
    assert scores(grade(tmp_path, "gpt2", {"lazy": cells})["lazy"])["train"] == 0


def test_a_stand_in_s_result_that_is_only_passed_on_earns_nothing(tmp_path):
    twin = {
        "course.toml": COURSE["course.toml"].replace('uses = ["double"]', ""),
        "solutions/toy/total.py": "def total(items): return [2 * item for item in items]",
        "tests/visible/toy/test_total.py": COURSE["tests/visible/toy/test_total.py"].replace(
            "8", "[2, 6]"
        ),
    }
    notebooks = {
        "first": ["total = lambda xs: double(xs)"],
        "second": ["double = lambda xs: tuple(total(xs))"],
    }
    results = grade(tmp_path, "toy", notebooks, write_course(tmp_path, twin))
    assert [result["score"] for result in results.values()] == [0, 0]


def test_a_report_neither_claims_too_much_nor_shows_a_failure_that_was_forgiven(tmp_path):
    settings = COURSE["course.toml"].replace("toy]\n", 'toy]\nfeedback = "hints"\n', 1)
    cells = ["def double(items): raise KeyError('from double')", TOTAL.replace("sum", "max")]
    result = grade(
        tmp_path, "toy", {"ann": cells}, write_course(tmp_path, {"course.toml": settings})
    )
    total = result["ann"]["exercises"][1]
    assert total["stand_ins"] == ["double"] and "from double" not in str(total)
    assert total["tests"][0]["failure"]["returned"]["text"] == "6"
    report = (tmp_path / "out/students/ann/report.html").read_text(encoding="utf-8")
    assert "stood in here" in report and "charged once" not in report.lower()


def test_a_variable_keeps_the_value_that_its_check_saw(tmp_path, monkeypatch):
    assert run_grader("init", tmp_path).returncode == 0
    right = (tmp_path / "solutions/weather/question.py").read_text(encoding="utf-8")
    check = 'check("question")'
    set_up = 'check = "".format'
    notebooks = {
        "right": [right],
        "reuses": [set_up, right, check, "frosty_days = ['Monday']"],
        "after_the_summary": [set_up, right, "check()", "frosty_days = ['Monday']"],
        "before_the_summary": [set_up, right, check, "frosty_days = ['Monday']", "check()"],
        "corrects": [set_up, "frosty_days = 99", check, right],
        "never_checked": [right, "frosty_days = ['Monday']"],
        "tries_many": [set_up, right, check, "frosty_days = 98", check, "frosty_days = 99"],
    }
    results = grade(tmp_path, "weather", notebooks, tmp_path)
    kept = [name for name in notebooks if "question" not in lost(results[name])]
    assert kept == ["right", "reuses", "after_the_summary", "before_the_summary", "corrects"]
    assert [name for name in notebooks if results[name]["concerns"]] == ["corrects"]

    monkeypatch.chdir(tmp_path)
    printed = Session(handout(load_assignment(tmp_path, "weather"))).run(
        *notebooks["reuses"][1:], "check()"
    )
    assert printed.count("✓ question") == 2


@pytest.mark.skipif(sys.version_info >= (3, 12), reason="this Python knows all of these")
def test_code_for_a_newer_python_gets_no_score_where_it_matters(tmp_path):
    quoting = 'print(f"{"doubling"}")'
    final = f"def double(items):\n    {quoting}\n    return [2 * item for item in items]"
    batched = "double = lambda xs: [2 * x for (x,) in batched(xs, 1)]"
    notebooks = {
        "in_the_answer": [final, TOTAL],
        "after_a_draft": [*RIGHT, final],
        "newer_library": ["from itertools import batched", batched, TOTAL],
        "in_a_demo": [*RIGHT, quoting],
        "really_broken": [final.replace("):", ")"), TOTAL],
    }
    results = grade(tmp_path, "toy", notebooks, write_course(tmp_path), code=1)
    assert [results[name]["score"] for name in notebooks] == [None, None, None, 10, 4]
    for name in list(notebooks)[:3]:
        assert results[name]["status"] == "grader-error"
        assert "Install the grader with Python 3.14" in results[name]["notes"][0]


def test_a_limit_is_named_where_the_points_are_lost(tmp_path):
    cells = ["def double(items):\n    while True: pass"]
    result = grade(tmp_path, "toy", {"ann": cells}, write_course(tmp_path))["ann"]
    assert "0.6 s for all tests of this exercise, and 128 MB" in failures(result)[0]["message"]


def test_the_notebook_s_check_points_to_any_failed_function_that_was_called():
    cells, _ = ONE_MISTAKE["prints_an_unwritten_function"]
    assert "train: fix decode first" in checked_by_a_student("bpe", {"work": cells})["work"]
