"""The checker that the judge and the handout share, on functions in this process."""

import ast
import signal
import time

import pytest

from grader.answers.search import Stub
from grader.checking.asserts import run_test_file
from grader.checking.failures import Explainer
from grader.checking.proxy import Link, Proxy
from grader.protocol.callee import Callee
from grader.protocol.wire import WIRE
from grader.release.selfcheck.direct import DIRECT
from grader.system.timer import TimeUp, cpu_limit

STUBS = {"f": Stub("e", "function", "f(x)", "")}


@pytest.fixture(params=[WIRE, DIRECT], ids=["grader", "handout"])
def codec(request):
    return request.param


def failure(codec, test, function):
    link = Link(codec, Callee(codec, {"f": function}).reply, STUBS)
    with pytest.raises(Exception) as raised:
        run_test_file(ast.parse(test), "test", {"student": Proxy(lambda: link)})
    return Explainer(link, None).explain(raised.value)


@pytest.mark.parametrize(
    ("test", "compared", "expected", "message"),
    [
        ("assert student.f(1) == [1, 3]", None, "[1, 3]", ""),
        ("assert [1, 3] == student.f(1)", None, "[1, 3]", ""),
        ("assert len(student.f(1)) == 5, 'Count them.'", "2", "5", "Count them."),
        ("assert 0 < student.f(1)[1] < 2", None, "< 2", ""),
        ("assert student.f(1) and student.f(1)[0] in (7, 8)", None, "in (7, 8)", ""),
        ("def assert_two(x): assert len(x) == 5\nassert_two(student.f(1))", "2", "5", ""),
        ("assert not student.f(1)", None, None, ""),
    ],
)
def test_a_failed_assert_shows_its_values_and_no_source(codec, test, compared, expected, message):
    found = failure(codec, test, lambda x: [x, 2])
    assert (found.call, found.returned.text, found.message) == ("f(1)", "[1, 2]", message)
    assert [value and value.text for value in (found.compared, found.expected)] == [
        compared,
        expected,
    ]


def test_each_part_of_an_assert_runs_once_and_only_if_it_is_needed():
    seen = []
    test = "assert see(1) < see(2) < see(3), see('message')\nassert see(5) < see(4) < see(6)"
    with pytest.raises(AssertionError):
        run_test_file(ast.parse(test), "test", {"see": lambda value: seen.append(value) or value})
    assert seen == [1, 2, 3, 5, 4]


def test_a_difference_far_into_a_long_value_is_kept(codec):
    found = failure(codec, "assert student.f(9) == [0] * 5000 + [8]", lambda x: [0] * 5000 + [x])
    assert [value.text[slice(*value.mark)] for value in (found.returned, found.expected)] == [
        "9",
        "8",
    ]
    assert len(found.returned.text) < 2100


def test_an_object_where_data_is_needed_is_told_from_other_type_errors(codec):
    assert "plain data" in failure(codec, "len(student.f([1]))", iter).message
    assert "plain data" not in failure(codec, "list(student.f([1]))", len).message


def test_an_inner_time_limit_leaves_the_outer_one_running():
    handler, give_up = signal.getsignal(signal.SIGPROF), time.process_time() + 5
    with pytest.raises(TimeUp), cpu_limit(0.01):
        with cpu_limit(9):
            pass
        while time.process_time() < give_up:
            pass
    signal.signal(signal.SIGPROF, handler)


def test_a_test_can_see_that_a_result_is_an_argument_or_is_changed_later(codec):
    shared = []
    functions = {"same": lambda x: x, "copy": list, "reuse": lambda x: shared.extend(x) or shared}
    link = Link(codec, Callee(codec, functions).reply, dict.fromkeys(functions, STUBS["f"]))
    student = Proxy(lambda: link)
    assert student.same.watch([1]).is_argument and student.same.watch(x={}).is_argument
    assert not student.copy.watch([1]).is_argument and not student.same.watch((1,)).is_argument
    reused, copied = student.reuse.watch([1]), student.copy.watch([1])
    student.reuse([2]), student.copy([2])
    assert (reused.value, copied.value) == ([1, 2], [1])
