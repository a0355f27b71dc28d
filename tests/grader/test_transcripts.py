"""Skipping a test's body changes nothing that a student's code sees, and no verdict."""

from functools import partial

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from support import run_grader
from toy import DOUBLE, RIGHT, TOTAL, failures, results_in, scores, write_course

from grader.answers.search import Stub
from grader.checking.proxy import Link, Proxy
from grader.judge.transcripts import transcribe
from grader.protocol.callee import Callee
from grader.protocol.stops import Stop, Stopped
from grader.protocol.wire import WIRE

STUBS = {"step": Stub("step", "function", "step(items)", "")}
HIDDEN = "tests/hidden/toy/test_double.py"
WAYS = {
    "right": lambda items: [*items, len(items)],
    "right as a tuple": lambda items: (*items, len(items)),
    "wrong": lambda items: [*items, -1],
    "raises": lambda items: 1 / 0,
    "object": lambda items: object(),
    "hangs": Stop.TOO_SLOW,
    "crashes": Stop.CRASHED,
}


def chain(link):
    """Each call's input is the result of the one before."""
    items = []
    for length in range(1, 5):
        items = list(Proxy(lambda: link).step(items))
        assert items == list(range(length))


def student(ways):
    """A link to code with state, which answers each call in its own way, and what it was sent."""
    sent = []

    def send(request):
        sent.append(request)
        if isinstance(way := WAYS[ways[len(sent) - 1]], Stop):
            raise Stopped(way)
        return Callee(WIRE, {"step": way}).reply(request)

    return Link(WIRE, send, STUBS), sent


def outcome(run):
    try:
        run()
    except (Exception, Stopped) as error:
        return type(error).__name__, str(error)


@pytest.fixture(scope="module")
def transcript():
    reference, _ = student(["right"] * 4)
    return transcribe(reference, lambda: chain(reference))


@settings(max_examples=150, derandomize=True, database=None, deadline=None)
@given(st.lists(st.just("right") | st.sampled_from(list(WAYS)), min_size=4, max_size=4))
def test_following_a_transcript_is_like_running_the_body(transcript, ways):
    (direct, sent_directly), (link, sent) = student(ways), student(ways)
    runs, known = [], len(transcript.endings)
    followed = outcome(lambda: transcript.follow(link, lambda: runs.append(1) or chain(link)))
    assert followed == outcome(lambda: chain(direct))
    assert (sent, link.result_types) == (sent_directly, direct.result_types)
    was_learned = ways == [*["right"] * 3, "right as a tuple"] and known == 2
    assert len(runs) == (set(ways) != {"right"} and not was_learned)


def test_another_right_ending_runs_the_body_only_once_and_a_wrong_one_always():
    reference, runs = student(["right"] * 4)[0], []
    transcript = transcribe(reference, lambda: chain(reference))
    for ending in ["right as a tuple", "wrong"] * 2:
        link, _ = student(["right"] * 3 + [ending])
        body = partial(lambda link, ending: runs.append(ending) or chain(link), link, ending)
        assert bool(outcome(partial(transcript.follow, link, body))) == (ending == "wrong")
        assert link.result_types == {"step": "list" if ending == "wrong" else "tuple"}
    assert runs == ["right as a tuple", "wrong", "wrong"]


@pytest.mark.parametrize(
    "body", [lambda step: None, lambda step: step.watch([]), lambda step: step([len])]
)
def test_a_body_with_no_call_or_with_more_than_data_has_no_transcript(body):
    link = Link(WIRE, Callee(WIRE, {"step": len}).reply, STUBS)
    assert transcribe(link, lambda: body(Proxy(lambda: link).step)) is None


def grade(root, tests, **students):
    files = {f"class/{name}.ipynb": cells for name, cells in (students | {"right": RIGHT}).items()}
    write_course(root, {HIDDEN: tests, **files})
    options = ["--out", "out", "--no-sandbox", "--jobs", 1]
    finished = run_grader("grade", "toy", "class", *options, cwd=root)
    assert (finished.returncode, finished.stderr) == (0, "")
    return results_in(root / "out")


def passed(result):
    return [test["passed"] for test in result["exercises"][0]["tests"] if test["hidden"]]


def on_call(items, action):
    """Right answers, except on these items."""
    return (
        f"def double(items):\n    if items == {items}: {action}\n{DOUBLE.split(':', 1)[1]}",
        TOTAL,
    )


def test_only_bodies_that_the_replies_decide_are_skipped(tmp_path):
    tests = f'''
        import pytest
        from time import perf_counter
        @pytest.mark.points(1)
        def test_three_calls(student):
            """Its second call is the one that goes wrong."""
            print("ran", file=open({str(tmp_path / "runs")!r}, "a"))
            assert student.double([10]) == [20]
            assert list(student.double([11])) == [22]
            assert student.double([12]) == [24]
        @pytest.mark.points(1)
        def test_own_clock(student):
            """It times a call itself."""
            started = perf_counter()
            assert student.double([13]) == [26]
            assert perf_counter() - started < 30
            print("timed", file=open({str(tmp_path / "runs")!r}, "a"))
        @pytest.fixture
        def doubled(student):
            return student.double([14])
        @pytest.mark.points(1)
        def test_fixture(student, doubled):
            """Its fixture makes the call that matters."""
            assert student.double([15]) == [30] and doubled == [28]
    '''
    stateful = "seen = []\ndef double(items):\n    seen.append(items)\n"
    graded = grade(
        tmp_path,
        tests,
        as_tuple=on_call([11], "return (22,)"),
        crashes=on_call([11], "__import__('os')._exit(0)"),
        hangs=on_call([11], "any(iter(int, 1))"),
        in_fixture=on_call([14], "return []"),
        # Its first answer counts, though a second would be right.
        once=(
            stateful
            + "    return [2 * n for n in items] * (seen.count([11]) != 1 or items != [11])",
            TOTAL,
        ),
    )
    assert {name: passed(result) for name, result in graded.items()} == {
        **{name: [True, True, True] for name in ("right", "as_tuple")},
        **{name: [False, True, True] for name in ("crashes", "hangs", "once")},
        "in_fixture": [True, True, False],
    }
    for name, reason in {"crashes": "CRASHED", "hangs": "TOO_SLOW", "once": ""}.items():
        (failure,) = failures(graded[name])
        assert (failure["call"], failure["reason"]) == ("double([11])", reason)
    runs = (tmp_path / "runs").read_text().split()
    rehearsals, students = 3, len(graded) + 1  # the reference is one too
    assert (runs.count("ran"), runs.count("timed")) == (rehearsals + 4, rehearsals + students)


@pytest.mark.parametrize(
    ("place", "second"),
    [
        ("KEPT", "student.double([1]) and '[1]' not in KEPT.values()"),
        ("Holder.KEPT", "student.double([1]) and '[1]' not in Holder.KEPT.values()"),
        # State that lies elsewhere shows when the tests run in reverse order.
        ("os.environ", "student.double([1]) and os.environ['doubled'] != '[1]'"),
        ("os.environ", "student.double([len(os.getenv('doubled', ''))]) != [6]"),
    ],
)
def test_tests_that_share_state_are_all_run(tmp_path, place, second):
    """Otherwise `cheat` would pass the second test, as if its result had been the reference's."""
    tests = f'''
        import os, pytest
        KEPT = {{}}
        class Holder:
            KEPT = {{}}
        @pytest.mark.points(1)
        def test_first(student):
            """It keeps a result."""
            {place}["doubled"] = str(student.double([21]))
        @pytest.mark.points(4)
        def test_second(student):
            """It uses that result."""
            assert {second}
    '''
    graded = grade(tmp_path, tests, cheat=on_call([21], "return [1]"))
    assert [scores(graded[name])["double"] for name in ("right", "cheat")] == [6, 2]


@pytest.mark.parametrize(
    ("before", "after", "forks"),
    [
        ("pass", "pass", "aaaaa"),
        ("assert reference.double.watch([1]).value", "pass", "aaaaa"),  # the reference's code runs
        # These leave something in every run.
        ("SEEN.append(1)", "pass", "abcde"),
        ("remembered().append(1)", "pass", "abcde"),
        ("if student.double.watch([5]).value != [10]: SEEN.append(1)", "pass", "abbbb"),  # a tuple
        # These only if they fail, as `c` does.
        ("SEEN.append(1)", "SEEN.pop()", "aaabb"),
        ("remembered().append(1)", "remembered().pop()", "aaabb"),
        ("enclosed().append(1)", "enclosed().pop()", "aaabb"),
        ("Tally.count += 1", "Tally.count -= 1", "aaabb"),
        ("lists[0].append(1)", "lists[0].pop()", "aaabb"),
        # What these change cannot be seen.
        ("import sys", "pass", "abcde"),
        ("import numpy; numpy.seterr()", "pass", "abcde"),
        ("import numpy", "pass", "aaaaa"),
    ],
)
def test_a_fork_grades_another_student_only_if_it_is_as_new(tmp_path, before, after, forks):
    tests = f'''
        import pytest
        from hypothesis import given, strategies
        NUMBERS = strategies.sampled_from([1, 2])
        SEEN, remembered = [], lambda items=[]: items
        enclosed = (lambda items: lambda: items)([])
        class Tally:
            count = 0
        @pytest.mark.points(1)
        @pytest.mark.parametrize("lists", [([],)])
        def test_fork(student, reference, lists):
            """It notes which process runs it."""
            print(__import__("os").getpid(), file=open({str(tmp_path / "forks")!r}, "a"))
            {before}
            assert student.double.watch([7]).value == [14]
            {after}
        @pytest.mark.points(1)
        @given(NUMBERS)
        def test_property(student, number):
            """Its strategy is no state."""
            assert student.double([number])
    '''
    as_tuple = on_call([5], "return (10,)")
    graded = grade(tmp_path, tests, a=as_tuple, b=RIGHT, c=on_call([7], "return []"), d=RIGHT)
    assert [passed(graded[name]) for name in "abcd"] == [[name != "c", True] for name in "abcd"]
    pids = (tmp_path / "forks").read_text().split()[-5:]
    assert list(map(pids.index, pids)) == list(map(forks.index, forks))
