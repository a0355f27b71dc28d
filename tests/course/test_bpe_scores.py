"""What the bpe suites award, through the command that instructors run."""

import json
import re
import runpy
from types import SimpleNamespace

import pytest
from support import REPO, notebook, run_grader, solved

from grader.course.config import load_assignment
from grader.course.solutions import variants
from grader.judge.trusted import load

BPE = load_assignment(REPO, "bpe")
COSTLY = [
    mistake
    for mistake in variants(BPE, "mistakes")
    if mistake.name.startswith(("train_tie_", "encode_longest_match"))
]
HARD_CODED = """
def count_pairs(ids):
    return ANSWERS.get(repr(("count_pairs", ids)), {})

def merge(ids, pair, new_id):
    return ANSWERS.get(repr(("merge", ids, pair, new_id)), ids)

def train(text, vocab_size):
    return ANSWERS.get(repr(("train", text, vocab_size)), {})

def encode(text, merges):
    return ANSWERS.get(repr(("encode", text, merges)), list(text.encode()))

def decode(ids, merges):
    return ANSWERS.get(repr(("decode", ids, merges)), "".join(map(chr, ids)))
"""


def visible_answers():
    """The right answer to each call that the visible tests make."""
    answers = {}

    def recording(name, function):
        def call(*arguments):
            return answers.setdefault(repr((name, *arguments)), function(*arguments))

        call.arguments_after = lambda *arguments: arguments
        call.watch = lambda *arguments: SimpleNamespace(value=call(*arguments), is_argument=False)
        return call

    student = SimpleNamespace(**{name: recording(name, it) for name, it in load(BPE).items()})
    for path in BPE.visible_tests.glob("test_*.py"):
        for name, test in runpy.run_path(path).items():
            if name.startswith("test_"):
                test(student)
    return answers


@pytest.fixture(scope="module")
def results(tmp_path_factory):
    work, out = tmp_path_factory.mktemp("work"), tmp_path_factory.mktemp("out")
    (work / "hard_coded.ipynb").write_bytes(notebook(f"ANSWERS = {visible_answers()}", HARD_CODED))
    for mistake in COSTLY:
        cells = solved(**{mistake.exercise: mistake.path.read_text(encoding="utf-8")})
        (work / f"{mistake.name}.ipynb").write_bytes(notebook(*cells))
    run = run_grader("grade", "bpe", work, REPO / "examples/class", "--out", out)
    assert run.returncode == 0, run.stderr
    return {it.parent.name: json.loads(it.read_bytes()) for it in out.glob("*/*/result.json")}


def test_answers_hard_coded_to_the_visible_tests_score_under_a_fifth(results):
    result = results["hard_coded"]
    tests = [test for exercise in result["exercises"] for test in exercise["tests"]]
    assert all(test["passed"] for test in tests if not test["hidden"])
    assert result["max_score"] == 100
    assert result["score"] < 20


@pytest.mark.parametrize("mistake", COSTLY, ids=lambda mistake: mistake.name)
def test_longest_match_and_wrong_ties_lose_a_quarter_of_their_exercise(results, mistake):
    [exercise] = [it for it in results[mistake.name]["exercises"] if it["name"] == mistake.exercise]
    assert exercise["diagnosis"]["name"] == mistake.name
    assert exercise["score"] <= exercise["max_score"] * 3 / 4


def test_the_example_class_scores_as_its_readme_says(results):
    readme = (REPO / "examples/README.md").read_text(encoding="utf-8")
    stated = dict(re.findall(r"^\| `(\w+)\.\w+` \|.*\| (\w+) \|$", readme, re.MULTILINE))
    students = [path.stem for path in (REPO / "examples/class").glob("[!._]*")]
    assert {it: str(results[it]["score"]).lower() for it in students} == stated


@pytest.mark.parametrize(
    ("student", "mistake"),
    [
        ("longest_match", "encode_longest_match"),
        ("runs_out_of_pairs", "train_never_stops_early"),
        ("wrong_count_pairs", "pair_counter_steps_by_two"),
        ("wrong_tie", "train_tie_largest_pair"),
    ],
)
def test_each_mistake_in_the_example_class_is_named(results, student, mistake):
    diagnoses = [exercise["diagnosis"] for exercise in results[student]["exercises"]]
    assert [it["name"] for it in diagnoses if it] == [mistake]
