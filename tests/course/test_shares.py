"""Points are in proportion: nothing for doing nothing, a share for a slip, all only if right."""

import functools
import json
import subprocess
import sys
from pathlib import Path

import pytest
from support import REPO

from grader.course.config import load_assignment
from grader.course.solutions import variants

ASSIGNMENTS = {name: load_assignment(REPO, name) for name in ["bpe", "words", "gpt2"]}
MISTAKES = {name: variants(assignment, "mistakes") for name, assignment in ASSIGNMENTS.items()}
# They never merge, or return another kind of thing, so no test can see their work.
MISTAKES_THAT_DO_NOTHING = {
    *("merge_never_matches", "encode_discards_merged_ids", "train_keeps_no_merge"),
    *("decode_returns_pieces", "train_returns_ids", "train_returns_ids_and_table"),
}

# Each answer below is what its function returns, given `arguments` and the `right` function.
NOTHING = ["None", "0", "''", "[]", "{}", "arguments[0]", "copy.copy(arguments[0])"]
IDLE = [
    ("bpe", "count_pairs", "{(1, 2): 1}"),
    ("bpe", "merge", "[arguments[2]]"),
    ("bpe", "train", "{(97, 97): 256}"),
    ("bpe", "encode", "right(arguments[0], {})"),
    ("bpe", "encode", "[256]"),
    ("bpe", "decode", "'ab'"),
    ("words", "initialise", "{('a', '</w>'): 1}"),
    ("words", "count_pairs", "{('a', '</w>'): 1}"),
    ("words", "learn", "[('e', 's')]"),
    ("words", "segment", "right(arguments[0], [])"),
    ("words", "segment", "[arguments[0] + '</w>']"),
    ("gpt2", "pretokenize", "[arguments[0]]"),
    ("gpt2", "split_special", "right(arguments[0], [])"),
    ("gpt2", "train", "({}, [])"),
    ("gpt2", "train", "right([], *arguments[1:])"),
    ("gpt2", "encode", "right(*arguments[:2], [], arguments[3])"),
    ("gpt2", "save", "('', '')"),
    ("gpt2", "load", "({}, [])"),
    ("gpt2", "train_fast", "[('a', 'b')]"),
]
RETURN_COLLECTIONS = {
    "bpe": ["count_pairs", "merge", "train", "encode"],
    "words": ["initialise", "count_pairs", "merge", "learn", "segment"],
    "gpt2": ["pretokenize", "split_special", "merge", "train", "encode", "load", "train_fast"],
}
OWN_INPUT = "arguments[0] if right(*arguments) == arguments[0] else right(*arguments)"
ONE_SLIP = [
    *((name, "merge", OWN_INPUT) for name in ASSIGNMENTS),
    *(
        (name, function, "in_one_global(right(*arguments))")
        for name, functions in RETURN_COLLECTIONS.items()
        for function in functions
    ),
    ("bpe", "train", "right(arguments[0], min(arguments[1], 356))"),
    ("bpe", "train", "right(arguments[0], min(arguments[1], 400))"),
    ("bpe", "train", "numbered_from(1, right(*arguments))"),
    ("bpe", "train", "{pair: new_id - 255 for pair, new_id in right(*arguments).items()}"),
    ("bpe", "encode", "right(arguments[0], dict(zip(arguments[1], range(256, 9_999))))"),
    ("bpe", "encode", "right(arguments[0], dict(list(arguments[1].items())[:256]))"),
    ("words", "learn", "right(arguments[0], min(arguments[1], 128))"),
    ("words", "segment", "right(arguments[0], arguments[1][:512])"),
    ("gpt2", "train", "right(arguments[0], min(arguments[1], 280), arguments[2])"),
    ("gpt2", "train", "right(arguments[0], min(arguments[1], 400), arguments[2])"),
    ("gpt2", "encode", "right(*arguments[:2], arguments[2][:512], arguments[3])"),
    ("gpt2", "save", "right(arguments[0], arguments[1][:6])"),
    ("gpt2", "save", "right(dict(list(arguments[0].items())[:512]), arguments[1])"),
    ("gpt2", "load", "(right(*arguments)[0], right(*arguments)[1][:6])"),
]
CACHED = [
    (name, function, "CACHE.setdefault(repr(arguments), right(*arguments))")
    for name, functions in RETURN_COLLECTIONS.items()
    for function in functions
]
HELPERS = """
import copy

CACHE, GLOBALS = {}, {list: [], dict: {}}

def in_one_global(result):
    if isinstance(result, tuple):
        return tuple(map(in_one_global, result))
    shared = GLOBALS[type(result)]
    shared.clear()
    (shared.update if isinstance(shared, dict) else shared.extend)(result)
    return shared

def numbered_from(first, merges):
    ids = {old: new for new, old in enumerate(merges.values(), first)}
    return {(ids.get(a, a), ids.get(b, b)): ids[old] for (a, b), old in merges.items()}
"""
DO_NOTHING = IDLE + [
    (name, function, result)
    for name, assignment in ASSIGNMENTS.items()
    for function, exercise in assignment.exercise_of.items()
    if exercise != "questions"
    for result in NOTHING
]


def answer(name, function, result):
    """The exercise, and a source in which each of its functions returns `result`."""
    exercise = ASSIGNMENTS[name].exercise_of[function]
    functions = ASSIGNMENTS[name].exercises[exercise].defines
    lines = [f"{each} = lambda *arguments, right={each}: {result}" for each in functions]
    return exercise, "\n".join([HELPERS, *lines])


@functools.cache
def scores(name, course=REPO):
    """The score of each mistake by its name, and of each other answer by `str(case)`."""
    cases = [case for case in DO_NOTHING + ONE_SLIP + CACHED if case[0] == name]
    answers = {str(case): answer(*case) for case in cases}
    for mistake in MISTAKES[name]:
        answers[mistake.name] = mistake.exercise, mistake.path.read_text(encoding="utf-8")
    command = [sys.executable, Path(__file__).with_name("score_answers.py"), course, name]
    return json.loads(subprocess.check_output(command, input=json.dumps(answers), text=True))


def share(case):
    return scores(case[0])[str(case)]["share"]


def test_doing_nothing_earns_nothing():
    assert [case for case in DO_NOTHING if share(case)] == []


@pytest.mark.parametrize("name", ASSIGNMENTS)
def test_each_mistake_that_runs_earns_more_than_doing_nothing_and_less_than_all(name):
    of_mistakes = {mistake.name: scores(name)[mistake.name] for mistake in MISTAKES[name]}
    running = {mistake: score for mistake, score in of_mistakes.items() if not score["raises"]}
    outside = {mistake for mistake, score in running.items() if not 0 < score["share"] < 1}
    assert outside == MISTAKES_THAT_DO_NOTHING & running.keys()


@pytest.mark.parametrize("case", ONE_SLIP, ids=" ".join)
def test_one_slip_loses_points_but_keeps_half(case):
    assert 1 / 2 <= share(case) < 1


@pytest.mark.parametrize(
    ("name", "mistake"),
    [
        ("bpe", "merge_drops_last_id"),
        ("words", "merge_drops_last_symbol"),
        ("gpt2", "merge_drops_last_token"),
    ],
)
def test_a_merge_that_drops_the_end_keeps_half_and_is_not_said_to_change_its_input(name, mistake):
    score = scores(name)[mistake]
    assert score["share"] >= 1 / 2
    assert not {"test_input_unchanged", "test_new_list", "test_new_dict"} & set(score["failed"])


def test_a_cached_right_answer_gets_full_marks():
    assert [case for case in CACHED if share(case) < 1] == []
