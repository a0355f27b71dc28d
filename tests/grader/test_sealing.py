"""Splitting a notebook's test must keep its verdict, and keep what is expected from the kernel."""

import functools
import sys
import types
import warnings

import numpy
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from grader.course.notebooks.records import CellTest, Question
from grader.judge.notebooks import suite
from grader.judge.notebooks.code import parse
from grader.judge.notebooks.known import Known
from grader.kernel.cell_tests import CellTests
from grader.protocol.messages import Returned
from grader.protocol.messages import TestRan as Ran
from grader.protocol.wire import WIRE

SEALED = [
    "assert f(2) == 42",
    "assert 42 == f(2) and f(3) != 7",
    "assert not f(2) != 42, 'no'",
    "assert 41.5 < f(2) < 42.5",
    "assert abs(f(2) - 42) < 1e-6",
    "assert f(2) in [42, 43]",
    "want = 40 + 2\nassert f(2) == want",
    "if f(2) != 42 or f(3) is None:\n    raise ValueError('no')",
    "try:\n    assert f(2) == 42\nexcept AssertionError:\n    print('no')\n    raise",
    "for given, want in [(2, 42), (3, 42)]:\n    assert f(given) == want",
    "def model(n):\n    return 21 * n\nassert f(2) == model(2)",
    "np.testing.assert_allclose(f(2), np.array([42, 42]), rtol=1e-3)",
    "assert np.isclose(f(2), 42)",
    "assert (f(2) == np.full(2, 42)).all()",
    "assert np.linalg.norm(f(2) - np.full(2, 42)) < 0.1",
]
UNSEALED = [
    "assert f(2)",
    "assert f(2) == True",
    "assert f(2) > 0",
    "assert f(2) == ''",
    "assert isinstance(f(2), int)",
    "assert f(2) == f(3)",
    "assert f(2) is None or f(2) == 42",
    "want = 42\nprint(want)\nassert f(2) == want",
    "items = [42]\nf(items)\nassert f(2) == items",
    "assert f(2) == 42 + 0 * np.random.rand()",
    "try:\n    assert f(2) == 42\nexcept AssertionError:\n    pass",
    "if f(1):\n    assert f(2) == 42",
    "for n in [1, 2]:\n    if f(n):\n        continue\n    assert f(2) == 42",
]
VALUES = st.sampled_from([42, 42.0, 43, 7, 0, None, True, "42", [42], numpy.float32(42)])
VALUES |= st.lists(st.sampled_from([42, 0]), max_size=2).map(numpy.array)


@functools.cache
def prepared(source):
    known = Known.in_notebook(parse("import numpy as np\ndef f(x): pass"))
    written = CellTest("t", 1, source, source, ["*"])
    return suite.Test(Question("q", "q", 0), written, list(parse(source)), known, False, False)


def passes(test, function):
    def send(request):
        with pytest.MonkeyPatch.context() as patch, warnings.catch_warnings():
            patch.setitem(sys.modules, "__main__", types.SimpleNamespace(f=function, np=numpy))
            reply = CellTests(lambda _: []).run(*WIRE.decode(request).arguments)
        return WIRE.encode(Returned(reply, "bytes"))

    return not test.run(types.SimpleNamespace(send=send)).failure


@pytest.mark.parametrize("source", SEALED + UNSEALED)
@settings(max_examples=25, derandomize=True, deadline=None, database=None)
@given(value=VALUES)
def test_a_split_test_gives_the_verdict_of_the_whole(source, value):
    try:
        exec(source, {"f": lambda _: value, "np": numpy})
    except Exception:
        assert not passes(prepared(source), lambda _: value)
    else:
        assert passes(prepared(source), lambda _: value)


def test_an_object_that_cannot_be_copied_spoils_no_container():
    assert passes(prepared("assert 'a' in f(1) and 'b' not in f(1)"), lambda _: {"a": ...}.keys())
    assert passes(prepared("assert 'a' in f(1) and 'b' not in f(1)"), lambda _: ["a", ...])


@pytest.mark.parametrize("source", UNSEALED)
def test_what_a_kernel_could_pass_unaided_is_not_called_sealed(source):
    assert not prepared(source).plan.is_sealed


@pytest.mark.parametrize("source", SEALED)
def test_a_sealed_test_cannot_be_faked(source):
    class Agreeable(int):
        __eq__ = __lt__ = __gt__ = lambda *_: True
        __ne__ = __sub__ = lambda *_: False

    test = prepared(source)
    assert test.plan.is_sealed
    assert not [word for word in ("42", "40", "21") if word in "".join(test.plan.steps)]
    assert passes(test, lambda _: 42)
    assert not passes(test, lambda _: Agreeable())
    yes = [[WIRE.pack(True, None)] * len(check.operands) for check in test.plan.checks]
    for seen in ([], yes):
        reply = WIRE.encode(Returned(WIRE.encode(Ran(seen, 0, b"", -1.0, "", "")), "bytes"))
        assert test.run(types.SimpleNamespace(send=lambda _, reply=reply: reply)).failure
