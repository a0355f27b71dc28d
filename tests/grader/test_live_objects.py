"""Ordinary pytest on a student's objects, through the checker that judge and handout share."""

import ast
import contextlib
import io
import sys
import textwrap
from collections.abc import Mapping
from pathlib import Path

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from grader.answers.search import Stub
from grader.checking import handles
from grader.checking.asserts import run_test_file
from grader.checking.failures import Explainer
from grader.checking.proxy import Link, Missing, Proxy
from grader.protocol.callee import Callee, ask_the_test
from grader.protocol.folders import read_folder, write_folder
from grader.protocol.messages import CallBack, Raised
from grader.protocol.stops import Stopped
from grader.protocol.wire import WIRE
from grader.release.selfcheck.direct import DIRECT


@pytest.fixture(params=[WIRE, DIRECT], ids=["grader", "handout"])
def connect(request):
    def connect(**answers):
        kinds = {True: Stub("e", "class", "class C(B)", ""), False: Stub("e", "function", "f", "")}
        stubs = {name: kinds[isinstance(answer, type)] for name, answer in answers.items()}
        link = Link(request.param, Callee(request.param, answers).reply, stubs)
        return Proxy(lambda: link)

    return connect


def failure(student, test):
    with pytest.raises(Exception) as raised:
        run_test_file(ast.parse(textwrap.dedent(test)), "test", {"student": student})
    return Explainer(student._link(), None).explain(raised.value)


class Ratio:
    def __init__(self, top, bottom=1):
        self.top, self.bottom = top, bottom

    def __eq__(self, other):
        other = Ratio(other) if isinstance(other, int | float) else other
        return isinstance(other, Ratio) and self.top * other.bottom == other.top * self.bottom

    def __lt__(self, other):
        return float(self) < float(other)

    def __hash__(self):
        return hash(float(self))

    def __float__(self):
        return self.top / self.bottom

    def __mul__(self, other):
        return Ratio(self.top * getattr(other, "top", other), self.bottom)

    __rmul__ = __mul__

    def __repr__(self):
        return f"Ratio({self.top}, {self.bottom})"


class Shelf(Mapping):
    def __init__(self):
        self.books = {}

    def __setitem__(self, key, value):
        self.books[key] = value

    def __getitem__(self, key):
        return self.books[key]

    def __iter__(self):
        return iter(self.books)

    def __len__(self):
        return len(self.books)

    def same(self):
        return self


def test_operators_and_comparisons_are_the_objects_own(connect):
    ratio = connect(Ratio=Ratio).Ratio
    half = ratio(1, 2)
    assert 2 * half == half * 2 == ratio(1) != half
    assert (half != ratio(2, 4)) is False and len({half, ratio(2, 4)}) == 1
    assert half < ratio(1) and half < 1 and half == 0.5 and half == pytest.approx(0.5)
    assert half != "half" and (half == 2) is False
    assert isinstance(half, ratio) and not isinstance(0.5, ratio)
    assert repr(half) == str(half) == f"{half}" == "Ratio(1, 2)"
    with pytest.raises(TypeError):
        half + 1


def test_wrong_arguments_raise_a_type_error_only_if_the_reference_refuses_them_too(connect):
    student = connect(Ratio=Ratio)
    with pytest.raises(TypeError):
        student.Ratio()
    student._link().rehearsed = set()
    with pytest.raises(Missing), contextlib.suppress(TypeError):
        student.Ratio()


def test_a_container_keeps_its_methods(connect):
    shelf = connect(Shelf=Shelf).Shelf()
    assert not shelf
    shelf["a"] = 1
    assert (len(shelf), shelf["a"], list(shelf), "a" in shelf) == (1, 1, ["a"], True)
    assert shelf == {"a": 1} and shelf.same() is shelf


class Vector:
    def __init__(self, *parts):
        self.parts = parts

    def __iter__(self):
        return iter(self.parts)

    def __eq__(self, other):
        return isinstance(other, Vector) and self.parts == other.parts


class Pair(Vector):
    def __eq__(self, other):
        return self.parts == other


@pytest.mark.parametrize("kind", [Vector, Pair, Ratio])
@pytest.mark.parametrize("other", [(1, 2), [1, 2], (1, 3), 0.5, 2, None, "", {1, 2}])
def test_an_object_equals_plain_data_when_python_says_so(connect, kind, other):
    real, handle = kind(1, 2), connect(Kind=kind).Kind(1, 2)
    assert (handle == other, handle != other) == (real == other, real != other)
    assert (other == handle, other != handle) == (other == real, other != real)


def test_a_class_s_word_alone_makes_it_equal_to_nothing(connect):
    sent = []

    class Lenient(Vector):
        def __eq__(self, other):
            return sent.append(other) or type(other) is tuple

    student = connect(Lenient=Lenient)
    assert (student.Lenient(1, 2) == (7, 8), tuple in map(type, sent)) == (False, False)
    assert "claims to equal" in failure(student, "assert not student.Lenient(1) != (7, 8)").message


class BankError(Exception):
    pass


class Overdrawn(BankError, ValueError):
    def __init__(self, missing):
        super().__init__(f"{missing} short")
        self.missing = missing


def throw(error):
    raise error


def test_an_exception_class_of_the_student_s_can_be_caught(connect):
    student = connect(
        BankError=BankError,
        Overdrawn=Overdrawn,
        pay=lambda missing: throw(Overdrawn(missing)),
        unnamed=lambda: throw(type("Closed", (BankError, OSError), {})("shut")),
        namesake=lambda: throw(type("Overdrawn", (ValueError,), {})()),
        is_bank=lambda kind: kind is BankError,
    )
    try:
        student.pay(3)
    except student.BankError as error:
        assert (error.missing, error.args, type(error).__name__) == (3, ("3 short",), "Overdrawn")
    for kind in (student.Overdrawn, student.BankError, ValueError):
        with pytest.raises(kind, match=r"^4 short$"):
            student.pay(4)
    with pytest.raises(student.BankError) as caught:
        student.unnamed()
    assert not isinstance(caught.value, student.Overdrawn)
    with pytest.raises(ValueError) as caught:
        student.namesake()
    assert not isinstance(caught.value, student.Overdrawn)
    assert issubclass(student.Overdrawn, student.BankError) and student.is_bank(student.BankError)
    assert issubclass(student.Overdrawn, ValueError) > issubclass(student.BankError, ValueError)
    with pytest.raises(student.BankError, match="5 short"):
        raise student.Overdrawn(5)
    assert failure(student, "student.pay(6)").message == "Overdrawn: 6 short"


class Guard:
    def __init__(self, swallows):
        self.swallows, self.log = swallows, []

    def __enter__(self):
        return self.log.append("in") or 7

    def __exit__(self, kind, error, _):
        self.log.append(repr(error))
        return self.swallows


def test_with_enters_and_leaves_an_object(connect):
    guard = connect(Guard=Guard).Guard(False)
    with guard as value:
        assert (value, guard.log) == (7, ["in"])
    with pytest.raises(ValueError), guard:
        raise ValueError("no")
    assert guard.log == ["in", "None", "in", "ValueError('no')"]
    with pytest.raises(TypeError), connect(Ratio=Ratio).Ratio(1):
        pass


def test_with_swallows_no_failure_and_only_what_the_reference_does(connect):
    student = connect(Guard=Guard)
    guard = student.Guard(True)
    with guard:
        raise ValueError
    with pytest.raises(AssertionError), guard:
        raise AssertionError("expected 12")
    assert "12" not in str(guard.log)
    student._link().rehearsed = set()
    with pytest.raises(ValueError), guard:
        raise ValueError


def test_a_test_of_a_missing_eq_fails(connect):
    plain = connect(Plain=type("Plain", (), {})).Plain
    assert (plain() == plain(), plain() != plain()) == (False, True)


@pytest.mark.parametrize("equals", [lambda *_: True, lambda me, other: type(me) is type(other)])
@pytest.mark.parametrize("test", ["a == b", "a != b", "a == 5", "a != 5", "a in [b]", "not a == 5"])
def test_an_object_that_equals_everything_passes_no_comparison(connect, equals, test):
    student = connect(Yes=type("Yes", (Ratio,), {"__eq__": equals}))
    found = failure(student, f"a, b = student.Yes(1), student.Yes(2)\nassert {test}")
    assert "claims to equal" in found.message


def test_an_object_is_compared_with_the_references_by_its_public_attributes(connect):
    student, reference = connect(Ratio=Ratio), connect(Ratio=Ratio)
    assert student.Ratio(1, 2) == reference.Ratio(1, 2) != student.Ratio(1, 3)


def test_iteration_is_lazy_and_bounded(connect, monkeypatch):
    made = []
    student = connect(count=lambda stop: (made.append(n) or n for n in range(stop)))
    assert (next(iter(student.count(9))), made) == (0, [0])
    assert list(student.count(3456)) == list(range(3456))
    monkeypatch.setattr(handles, "MOST_ITEMS", 2000)
    with pytest.raises(Stopped):
        list(student.count(9000))


def test_functions_iterators_and_files_are_lent(connect, tmp_path):
    student = connect(sort=sorted, map=lambda f, items: map(f, items), Ratio=Ratio, len=len)
    assert student.sort(iter(["bb", "a"]), key=student.len) == ["a", "bb"]
    assert student.sort([student.Ratio(2), student.Ratio(1)], key=lambda r: r.top)[0].top == 1
    (path := tmp_path / "lines").write_text("a\nb\n")
    with path.open() as lines:
        assert list(student.map(str.upper, lines)) == ["A\n", "B\n"]
    assert list(student.map(Path.read_text, [path])) == ["a\nb\n"]

    class Own(Exception):
        pass

    def fail(_):
        raise Own("no")

    with pytest.raises(Own):
        student.sort([1], key=fail)


@pytest.mark.parametrize(
    ("number", "method"),
    [(0, "__getattribute__"), (0, "__reduce__"), (0, "read"), (1, "__call__"), (-2, "__call__")],
)
def test_a_lent_function_can_only_be_called(connect, number, method):
    def pry(_):
        codec = student._link().codec
        return type(codec.decode(ask_the_test(codec.encode(CallBack(number, method, [], {})))))

    student = connect(pry=lambda function: pry(function) is Raised)
    assert student.pry(lambda: "canary") is True


def test_a_lent_function_hands_out_no_file(connect, tmp_path):
    (canary := tmp_path / "canary").write_text("secret")
    student = connect(ask=lambda function: bool(function(str(canary))))
    assert student.ask(lambda name: Path(name))
    assert [b"secret" in answer for _, answer in student._link().answered] == [False]


def test_captured_output_cannot_be_read_back(connect):
    student = connect(peek=lambda: sys.stdout.seek(0) or sys.stdout.read())
    with contextlib.redirect_stdout(io.StringIO("secret")), pytest.raises(TypeError):
        student.peek()


@pytest.mark.parametrize(
    ("test", "call", "returned", "expected"),
    [
        ("assert np.isclose(student.f(1.5), 2)", "f(1.5)", "1.5", "2 (or very nearly)"),
        ("assert np.isclose(2, student.f(1.5)).all()", "f(1.5)", "1.5", "2 (or very nearly)"),
        ("assert np.allclose(student.f([1]), [2])", "f([1])", "[1]", "[2] (or very nearly)"),
        ("np.testing.assert_array_equal(student.f([1]), [2])", "f([1])", "[1]", "[2]"),
        (
            "pd.testing.assert_frame_equal(student.g({'a': [1]}), pd.DataFrame({'a': [2]}))",
            "g({'a': [1]})",
            "DataFrame({'a': [1]}, index=[0])",
            "DataFrame({'a': [2]}, index=[0])",
        ),
        ("assert student.R(2) * 2 == student.R(5)", "R(2) * 2", "Ratio(4, 1)", "Ratio(5, 1)"),
        (
            "it = student.S(); it[1] = 2; assert len(it) == 3",
            "it = S(); it[1] = 2; len(it)",
            "1",
            "3",
        ),
    ],
)
def test_a_failure_shows_what_was_expected(connect, test, call, returned, expected):
    import pandas

    student = connect(f=lambda x: x, g=pandas.DataFrame, R=Ratio, S=Shelf)
    found = failure(student, f"import numpy as np, pandas as pd\n{test}")
    assert (found.call, found.returned.text, found.expected.text) == (call, returned, expected)


@pytest.mark.parametrize("name", ["../canary", "a/../../canary", "{outside}/canary"])
def test_no_file_is_written_outside_the_folder(tmp_path, name):
    (tmp_path / "inner/a").mkdir(parents=True)
    with pytest.raises(OSError):
        write_folder(tmp_path / "inner", {"a": None, name.format(outside=tmp_path): b"x"})
    assert not (tmp_path / "canary").exists()


TREES = st.recursive(
    st.binary(max_size=1), lambda inner: st.dictionaries(st.sampled_from("ab"), inner)
)


def listing(tree, prefix=""):
    entries = {}
    for name, inner in tree.items():
        entries[prefix + name] = inner if isinstance(inner, bytes) else None
        entries |= listing(inner, f"{prefix}{name}/") if isinstance(inner, dict) else {}
    return entries


@settings(max_examples=60, derandomize=True, database=None, deadline=None)
@given(st.lists(TREES, max_size=3))
def test_a_folder_becomes_any_listing(tmp_path_factory, trees):
    folder = tmp_path_factory.mktemp("copy")
    for tree in trees:
        write_folder(folder, wanted := listing({"top": tree}))
        assert read_folder(folder) == wanted
