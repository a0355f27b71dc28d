"""`check` and the experiments in the bpe handout, and their agreement with the grader."""

import gc
import json
import subprocess
import sys
import textwrap
import time

import pytest
from as_a_student import checked_by_a_student
from handouts import SLOW_STARTERS, Session, cells_of, code_cells, hint, verdicts
from support import REPO, notebook, solved

from grader.course.config import load_assignment, load_course
from grader.course.solutions import variants
from grader.release.selfcheck.guard import Guard
from grader.system.timer import TimeUp

HANDOUT = (REPO / "exercises/bpe.ipynb").read_bytes()
BPE = load_assignment(REPO, "bpe")
IN_FULL = [pytest.param(name, 1, marks=pytest.mark.slow) for name in load_course(REPO)]
TRAINERS = [
    path
    for folder in (".", "alternatives", "too_slow")
    for path in sorted((REPO / "solutions/gpt2" / folder).glob("train_fast*.py"))
]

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


@pytest.mark.parametrize(("name", "stride"), [("bpe", 8), *IN_FULL])
def test_it_agrees_with_grader_check_on_the_solution_files(name, stride, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    assignment = load_assignment(REPO, name)
    files = [None, *variants(assignment, "alternatives"), *variants(assignment, "mistakes")]
    files = files[::stride]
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
        ("return idz", "NameError"),
        ("raise SystemExit", "SystemExit"),
        ("return merge(ids, pair, new_id)", "RecursionError"),
        ("print('I got', ids); return 7", "Printed      I got [1, 2"),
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


@pytest.mark.filterwarnings("error::pytest.PytestUnraisableExceptionWarning")
def test_a_collection_at_the_recursion_limit_fails_no_test(session):
    usual = gc.get_threshold()
    gc.callbacks.append(lambda *_: None)  # as Hypothesis does
    gc.set_threshold(1, 10**6)
    try:
        session.run("def merge(ids, pair, new_id): ids.append(ids); return ids", "check('merge')")
    finally:
        gc.set_threshold(*usual)
        gc.callbacks.pop()


def test_a_missing_return_is_named(session):
    session.run("def merge(ids, pair, new_id): pass")
    assert "Is a return statement missing?" in session.check("merge")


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
    printed = session.run('show_top_pairs("ab" * 50)')
    assert "an endless loop?" in printed and "In count_pairs, line 5" in printed


@pytest.mark.parametrize("slowness", [1, 6, 1000])
def test_the_limit_is_the_same_number_of_steps_on_any_machine(monkeypatch, slowness):
    real = time.monotonic
    monkeypatch.setattr(time, "monotonic", lambda: real() * slowness)
    scope = {}
    exec("def count(n):\n    for _ in range(n): pass\n    return n", scope)
    guard = Guard(0.02)
    assert guard.run(lambda: scope["count"](99_000)) == 99_000
    with pytest.raises(TimeUp):
        guard.run(lambda: scope["count"](101_000))


def test_the_standard_librarys_lines_are_no_steps_of_the_students():
    guard = Guard(0.5)
    guard.run(lambda: textwrap.fill("a"))
    assert guard.mentioned == {"textwrap", "fill"}


@pytest.fixture
def gpt2(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    session = Session((REPO / "exercises/gpt2.ipynb").read_bytes())
    session.run(*solved("gpt2"))
    return session


@pytest.mark.parametrize("exercise", SLOW_STARTERS)
def test_a_slow_first_call_is_allowed(gpt2, exercise):
    gpt2.run(textwrap.dedent(SLOW_STARTERS[exercise]))
    assert gpt2.check(exercise).startswith("✓")


def test_an_experiment_has_room_for_a_recursive_answer(session):
    session.run((REPO / "solutions/bpe/alternatives/merge_recursive.py").read_text("utf-8"))
    assert "after: 1500 tokens" in session.run('show_one_merge("the" * 750, "th")')


def test_a_bug_that_an_experiment_finds_has_its_function_line_and_prints(session):
    session.run(
        "right = count_pairs\ndef count_pairs(ids):\n    print('got', len(ids))\n"
        "    return right(ids) if len(ids) < 50 else ids[999]"
    )
    printed = session.run('show_top_pairs("ab" * 50)')
    for part in ["your `count_pairs`", "IndexError", "line 4", "Printed      got 100"]:
        assert part in printed


@pytest.mark.parametrize("vocab", [b"<!doctype html>", b"[]", b'{"a": 0}', b"\xff"])
def test_a_bad_download_is_not_blamed_on_the_code(gpt2, tmp_path, vocab):
    (tmp_path / "vocab.json").write_bytes(vocab)
    (tmp_path / "merges.txt").write_text("#version: 0.2\na b\n", encoding="utf-8")
    assert gpt2.run('try_gpt2("ab")').startswith("✗ vocab.json or merges.txt is not GPT-2's")


def test_files_that_save_wrote_are_good_enough_for_try_gpt2(gpt2, tmp_path):
    gpt2.run('texts = save(*train(["ab ab"], 258, ["<|endoftext|>"]))')
    for name, text in zip(["vocab.json", "merges.txt"], gpt2.globals["texts"]):
        (tmp_path / name).write_text(text, encoding="utf-8")
    assert "258 tokens and 1 merges" in gpt2.run('try_gpt2("ab")')


def test_an_experiment_names_every_function_of_the_exercise_that_it_needs(gpt2):
    printed = gpt2.run("def to_bytes(symbols): return b''", 'show_symbols(["a"])')
    assert "needs your `to_symbols` and `to_bytes`" in printed


def test_one_value_where_two_are_wanted_is_put_in_words(gpt2):
    gpt2.run("right = train", "def train(*arguments): return right(*arguments)[0]")
    printed = gpt2.check("train")
    assert "it has no [1]" in printed and "all the parts" in printed and "KeyError" not in printed


def test_a_timed_exercise_points_to_a_wrong_helper_and_to_a_higher_limit(gpt2):
    recounts = (REPO / "solutions/gpt2/too_slow/train_fast_recounts.py").read_text("utf-8")
    cell = recounts.replace("from merge import merge", "def merge(tokens, pair): return tokens")
    assert "train_fast: fix merge first" in checked_by_a_student("gpt2", {"work": [cell]})["work"]
    gpt2.run("def train_fast(counts, n):\n    for _ in range(10**8): pass")
    assert "seconds=0.1)" in gpt2.run('check("train_fast", seconds=0.01)')


@pytest.mark.slow  # it goes by the clock
@pytest.mark.parametrize("path", TRAINERS, ids=lambda path: path.stem)
def test_the_race_agrees_with_the_speed_test(gpt2, path):
    gpt2.run(path.read_text("utf-8").replace("from merge import merge", ""))
    verdict = "too slow" if path.parent.name == "too_slow" else "what the speed test asks for"
    assert verdict in gpt2.run("race(100)")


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
    printed = session.run('show_one_merge("the", "the")')
    assert printed == "✗ A pair is two bytes, such as 'th'; 'the' is not.\n"


def test_the_set_up_cell_leaves_the_students_names_alone():
    session = Session(HANDOUT)
    called = {source.partition("(")[0] for source in code_cells(HANDOUT)}
    assert session.globals.keys() - called == {"__name__", "__builtins__"}
