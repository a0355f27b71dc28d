"""`check` and the experiments in the bpe handout, and their agreement with the grader."""

import json
import re
import subprocess
import sys

import pytest
from handouts import Session, code_cells, hint, verdicts
from support import REPO, notebook, solved

from grader.course.config import load_assignment, load_course
from grader.course.solutions import modules, variants

HANDOUT = (REPO / "exercises/bpe.ipynb").read_bytes()
BPE = load_assignment(REPO, "bpe")
OTHERS = [pytest.param(it, marks=pytest.mark.slow) for it in load_course(REPO) if it != "bpe"]

# What `grader check` does, for many notebooks at the cost of one start.
CHECK_ALL = """
import json, sys
from grader.course.config import load_assignment
from grader.judge.session import open_judge
work = [(name, {"work.ipynb": text.encode()}) for name, text in json.load(sys.stdin).items()]
with open_judge(load_assignment(None, sys.argv[1]), hidden=False) as judge:
    print(json.dumps({it.student: it.model_dump() for it in judge.grade_all(work, 1)}))
"""


@pytest.fixture
def session():
    session = Session(HANDOUT)
    session.run(*solved())
    return session


def cells_of(assignment, variant):
    sibling_import = rf"(?m)^from ({'|'.join(assignment.exercises)}) import (\([^)]*\)|.*)"
    paths = [path for _, path in modules(assignment, variant)]
    return [re.sub(sibling_import, "", path.read_text(encoding="utf-8")) for path in paths]


@pytest.mark.parametrize("name", ["bpe", *OTHERS])
def test_it_agrees_with_grader_check_on_every_solution_file(name, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    assignment = load_assignment(REPO, name)
    files = [None, *variants(assignment, "alternatives"), *variants(assignment, "mistakes")]
    work = {str(it and it.path): notebook(*cells_of(assignment, it)).decode() for it in files}
    done = subprocess.run(
        [sys.executable, "-c", CHECK_ALL, name],
        cwd=REPO,
        input=json.dumps(work),
        capture_output=True,
        encoding="utf-8",
        timeout=480,
    )
    assert done.returncode == 0, done.stderr
    results, hinted = json.loads(done.stdout), 0
    for variant in files:
        session = Session((REPO / f"exercises/{name}.ipynb").read_bytes())
        session.run(*cells_of(assignment, variant))
        for exercise in results[str(variant and variant.path)]["exercises"]:
            printed = session.check(exercise["name"])
            expected = {test["title"]: test["passed"] for test in exercise["tests"]}
            if printed.startswith("○"):  # where the grader has the reference stand in
                assert f"fix {variant.exercise} first" in printed
            elif printed.startswith("✓"):
                assert all(expected.values()), (variant, printed)
            else:
                assert verdicts(printed) == expected, (variant, printed)
            if hint(printed):
                assert (exercise["name"], hint(printed)) == (variant.exercise, variant.hint)
                hinted += 1
    assert hinted > len(files) / 3


def test_a_pass_claims_nothing_of_the_hidden_tests(session):
    for printed in (session.check("merge"), session.check(None)):
        assert "✓ merge: the visible tests pass" in printed
        assert "only the visible tests" in printed


def test_a_failure_shows_the_call_the_difference_the_tokens_and_the_hint(session):
    (mistake,) = [it for it in variants(BPE, "mistakes") if it.name == "encode_longest_match"]
    session.run(*cells_of(BPE, mistake))
    printed = session.check("encode")
    for part in ["encode('abc', ", "[257, 99]", "[97, 256]", "first difference", "a|bc"]:
        assert part in printed
    assert hint(printed) == mistake.hint


@pytest.mark.parametrize(
    ("body", "expected"),
    [
        ("pass", "Is a return statement missing?"),
        ("return idz", "NameError"),
        ("raise SystemExit", "SystemExit"),
        ("return merge(ids, pair, new_id)", "RecursionError"),
        ("print('I got', ids); return 7", "Printed      I got [1, 2, 3]"),
        ("ids.append(ids); return ids", "it contains itself"),
        ("return type('Yes', (), {'__eq__': lambda *_: True})()", "<Yes object>"),
    ],
)
def test_an_unknown_slip_is_explained_and_gets_no_hint(session, body, expected):
    session.run(f"def merge(ids, pair, new_id):\n    {body}")
    printed = session.check("merge")
    assert printed.startswith("✗")
    assert expected in printed
    assert not hint(printed)


# Each would end by itself, long after the limit, if the guard failed.
@pytest.mark.parametrize(
    "loop",
    [
        "while time.time() < end: pass",
        "while time.time() < end: print('again')",
        "while time.time() < end: time.sleep(0.01)",
        "while time.time() < end:\n        try: spin(end)\n        except: pass",
        "while time.time() < end:\n        try: spin(end)\n        except BaseException: pass",
    ],
)
def test_an_endless_loop_is_stopped(session, loop):
    session.run(
        "import time\ndef spin(end):\n    while time.time() < end: pass",
        f"def merge(ids, pair, new_id):\n    end = time.time() + 10\n    {loop}",
    )
    tracer = sys.gettrace()
    printed = session.run('check("merge", seconds=0.03)')
    assert "an endless loop?" in printed
    assert len(printed) < 1500
    assert sys.gettrace() is tracer


def test_an_experiment_survives_a_loop_that_the_visible_tests_miss(session):
    session.globals["check"].__func__.__globals__["EXPERIMENT_SECONDS"] = 0.05
    session.run(
        "import time\nright = count_pairs\ndef count_pairs(ids):\n    end = time.time() + 10\n"
        "    while len(ids) > 50 and time.time() < end: pass\n    return right(ids)"
    )
    assert "Stopped" in session.run('show_top_pairs("ab" * 50)')


def test_the_blame_goes_to_the_exercise_at_fault(session):
    session.run("def count_pairs(): pass", "def encode(text, merges): return []")
    assert "fix pair_counter first" in session.check("train")
    assert session.check("encode").startswith("✗")  # it could use count_pairs, but does not
    assert "needs your `count_pairs`" in session.run('show_top_pairs("abc")')


@pytest.mark.parametrize(
    "later", ["for merge in [1]: pass", "def merge(a, b, c):\n    raise NotImplementedError"]
)
def test_an_answer_outlives_the_stub_or_a_variable_of_its_name(session, later):
    session.check("merge")
    session.run(later)
    printed = session.check("train")
    assert "taken over the name `merge`" in printed
    assert "✓ train" in printed


def test_check_takes_a_function_or_its_name_and_lists_the_choices(session):
    assert session.run("check(count_pairs)") == session.check("pair_counter")
    assert "Choose from: pair_counter, merge" in session.check("marge")


def test_a_bad_argument_to_an_experiment_is_a_message(session):
    assert "A pair is two bytes" in session.run('show_one_merge("the", "the")')


def test_the_set_up_cell_leaves_the_students_names_alone():
    session = Session(HANDOUT)
    called = {source.partition("(")[0] for source in code_cells(HANDOUT)}
    assert session.globals.keys() - called == {"__name__", "__builtins__"}
