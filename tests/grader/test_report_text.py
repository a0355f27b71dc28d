"""Failures and results as text: what is marked, what is said, and what stays text."""

import contextlib
import io
import re
import unicodedata

import numpy
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from records import exercise, result, saying, wrong

from grader.checking.records import Failure, Frame
from grader.reports.comparison import compare
from grader.reports.terminal import print_result
from grader.reports.text import explain, plain
from grader.result import Diagnosis

quick = settings(derandomize=True, deadline=None, database=None, max_examples=60)
PIECES = [
    *"a :#[\n\r\t\x00\x07\x85\x9b\u2028\u202e\u2066\ud800\udcff\u3000",
    *["\x1b]0;title\x07", "\x1b[2J", "::error::", "##[error]", "##vso[task]", "word " * 13],
]
PLAIN = st.recursive(
    st.integers(0, 1) | st.text("a'\"\u0301", max_size=3),
    lambda inner: st.lists(inner, max_size=2) | st.dictionaries(st.integers(0, 1), inner),
    max_leaves=4,
)
hostile_texts = st.lists(st.sampled_from(PIECES), min_size=1, max_size=12).map("".join)


class Terminal(io.StringIO):
    def isatty(self):
        return True


def printed(shown, stream=io.StringIO):
    with contextlib.redirect_stdout(stream()) as output:
        print_result(shown)
    return output.getvalue()


def marks(returned, expected):
    return [row.marked for row in compare(wrong(returned, expected, call=None), 80)[:2]]


@pytest.mark.parametrize(
    ("returned", "expected", "marked"),
    [
        ([1, 256, 3], [1, 257, 3], ["256", "257"]),
        ([1], [1, 2], ["", "2"]),
        ([1.0, (2, "ab")], [1, (2, "ac")], ["b", "c"]),
        (None, [], ["None", "[]"]),
        ("a\x00", "a\x01", [r"\x00", r"\x01"]),
        (b'it\'s "a"', b"it's b", ['"', "b"]),
        ("e\u0301", "\xe9", ["e\u0301", "\xe9"]),
        ({(1, 2): 1, (3, 4): 1}, {(3, 4): 2, (1, 2): 1}, ["(3, 4): 1", "(3, 4): 2"]),
        ({"a, b": 1}, {"}": 2, "a, b": 1}, [None, "'}': 2"]),
        ([{1: 1, 2: 2}, 3], [{2: 2, 1: 1}, 4], ["3", "4"]),
        (set(), {1, 2}, [None, "1"]),
        ([1.0, 2.0], pytest.approx([1, 3.0]), ["2.0", "3.0"]),
        (numpy.array([1, 2]), numpy.array([1, 3]), ["2", "3"]),
    ],
)
def test_the_first_difference_is_marked(returned, expected, marked):
    assert marks(returned, expected) == marked


@quick
@given(st.integers(0, 400), st.integers(0, 400), st.integers(30, 200))
def test_a_window_keeps_the_difference_of_long_values(before, after, width):
    returned, expected = ([1] * before + [middle] + [2] * after for middle in (777, 888))
    _, *rows = compare(wrong(returned, expected), width)
    assert [row.marked for row in rows] == ["777", "888"]
    for row, value in zip(rows, (returned, expected)):
        shown = row.before + row.marked + row.after
        assert len(shown) <= width
        assert shown.strip("…") in repr(value)
        assert ("…" in shown) == (len(repr(value)) > width)


def test_the_pointer_counts_columns_and_lookalikes_are_spelt_out():
    assert explain(wrong("世\u0301 а", "世\u0301 a")).splitlines()[1:] == [
        "Returned     '世\u0301 а'",
        "Expected     '世\u0301 a'",
        "                 ^ first difference",
        r"Escaped      `\u0430` where `a` was expected",
    ]
    assert r"`\x80` where `\ufffd`" in explain(wrong("\x80", "\ufffd"))


def test_a_description_is_marked_and_escaped_even_where_it_ends_early():
    failure = wrong([1], [1, 2])
    failure.returned.described, failure.expected.described = "a|" * 90, "a|" * 90 + "\n"
    yours, should, pointer = explain(failure).splitlines()[-3:]
    assert yours.startswith("Yours reads  …")
    assert should[pointer.index("^") :] == r"\n"


@quick
@given(PLAIN, PLAIN)
def test_two_values_are_marked_if_and_only_if_they_differ(returned, expected):
    failure = wrong(returned, expected)
    assert (failure.returned.text, failure.expected.text) == (repr(returned), repr(expected))
    assert bool(failure.returned.mark or failure.expected.mark) == (returned != expected)


@pytest.mark.parametrize("text", ["ids[::2]", "a[:, ::-1]", "# [x]", "Zoë 王 می\u200cنا", "[b]x"])
def test_ordinary_text_is_left_alone(text):
    assert plain(text) == text


@quick
@given(hostile_texts, st.sampled_from([io.StringIO, Terminal]))
def test_no_text_commands_a_terminal_or_a_ci_log(text, stream):
    output = printed(saying(text), stream)
    output = re.sub(r"\x1b\[(?:0|1|31|32)m", "", output)  # the report's own colours
    for line in output.split("\n"):
        assert not {"Cc", "Cf", "Cs", "Zl"} & set(map(unicodedata.category, line))
        assert not line.lstrip().startswith("::")
        assert not re.search(r"##(vso)?\[", line)


def test_the_diagnosis_comes_first_then_the_smallest_call():
    failures = wrong(1, 2, call="f(1000)"), wrong(3, 4, call="f(0)")
    diagnosis = Diagnosis(name="off_by_one", hint="You stop\none step early.")
    output = printed(result(exercise(*failures, None, diagnosis=diagnosis)))
    order = ["10 / 30", "You stop one step early.", "f(0)", "f(1000)", "Score: 10 / 30"]
    assert sorted(order, key=output.index) == order


def test_a_failure_that_many_tests_share_is_shown_once():
    trace = [Frame(where="cell 3", line=2, code="    x = y")]
    raised = [
        Failure(kind="raised", call=call, message="NameError: y", trace=trace)
        for call in ("f(100)", "f(1)", "f(10)")
    ]
    missing = [Failure(kind="missing", message="No g was found.")] * 3
    output = printed(result(exercise(*raised), exercise(*missing, name="second")))
    assert output.count("Failed in the same way: ") == 4
    assert output.count("In cell 3, line 2:  x = y") == output.count("No g was found.") == 1
    assert re.findall(r"f\(\d+\)", output) == ["f(1)"]


def test_a_stand_in_is_explained_even_when_the_exercise_passed():
    output = printed(result(exercise(None, stand_ins=["helper"])))
    assert "correct helper" in output
    assert "charged once" in output


def test_visible_tests_promise_no_grade():
    output = printed(result(exercise(None, None), visible_only=True))
    assert "2 of 2 visible tests passed" in output
    assert "Only the visible tests ran" in output
    assert "Score" not in output


@pytest.mark.parametrize("status", ["unreadable", "grader-error"])
def test_no_score_is_not_a_zero(status):
    output = printed(result(status=status, notes=["The cause."]))
    assert "No score" in output
    assert "The cause." in output
    assert not re.search(r"\d", output)


def test_the_feedback_level_applies():
    hidden = exercise(wrong(1, 2), hidden=True, diagnosis=Diagnosis(name="n", hint="A hint."))
    output = printed(result(hidden, feedback="score", concerns=["For the staff."]))
    assert "Hidden tests" in output
    assert not re.search(r"A hint|f\(1\)|Test 0|For the staff", output)


def test_colour_is_for_terminals_that_want_it(monkeypatch):
    monkeypatch.delenv("NO_COLOR", raising=False)
    assert "\x1b" in printed(result(exercise(None)), Terminal)
    assert "\x1b" not in printed(result(exercise(None)))
    monkeypatch.setenv("NO_COLOR", "1")
    assert "\x1b" not in printed(result(exercise(None)), Terminal)
