"""A test that looks at its own argument after a call could never fail, so it is refused."""

import textwrap
from pathlib import Path

import pytest
from support import run_grader
from toy import COURSE, RIGHT, write_course

from grader.answers.search import Stub
from grader.checking.lending import FOLDERS
from grader.checking.proxy import Proxy
from grader.errors import UserError
from grader.judge.blind_checks import WatchfulLink
from grader.protocol.callee import Callee
from grader.protocol.wire import WIRE

ANSWERS = {
    "same": lambda *values, **_: values[0],
    "each": lambda items, action: [*map(action, items)],
    "save": lambda items: Path("out").write_text(str(items)),
    "Box": type("Box", (), {"put": lambda self, items: setattr(self, "items", items)}),
}
FILE = """
import copy, io, numpy as np, pandas as pd, pytest
SHARED = [1]
def spares(function, items):
    before = list(items)
    function(items)
    assert items == before
def agrees(function, items):
    result = function(items)
    assert result == items
def test(student):
    items, before = [3, 1], [3, 1]
{}
"""
BLIND = [
    "student.same(items)\nassert items == [3, 1]",
    "result = student.same(0, key=items)\nassert len(items) == 2, result",
    "assert student.same(items) == before and items == before",
    "student.same({'a': [items]})\nassert all(n > 0 for n in items)",
    "case = (items, 2)\nstudent.same(*case)\nassert case == (before, 2)",
    "student.same(items)\nafter = sorted(items)\nassert after == [1, 3]",
    "student.same(SHARED)\nif SHARED != [1]:\n    pytest.fail('changed')",
    "for items in [1], [2]:\n    old = items[:]\n    student.same(items)\n    assert items == old",
    "student.Box().put(items)\nassert items == before",
    "x = np.ones(3)\nstudent.same(x[:2])\nassert np.array_equal(x, np.ones(3))",
    "t = pd.DataFrame([1])\nu = t.copy()\nstudent.same(t)\npd.testing.assert_frame_equal(t, u)",
    "spares(student.same, items)",
]
SOUND = [
    "assert items == before\nassert student.same(items) == items",
    "result = student.same(\n    items\n)\nassert result == items",
    "result = []\nresult += student.same(items)\nassert result == items",
    "results = []\nresults.append(student.same(items))\nassert results == [items]",
    "for n in student.same(items):\n    assert n in items",
    "[after] = student.same.arguments_after(items)\nassert after == items",
    "seen = []\nstudent.each(items, seen.append)\nassert seen == items",
    "seen = []\nstudent.each([], seen.append)\nassert seen == []",
    "out, a = io.StringIO(), ['a']\nstudent.each(a, out.write)\nassert [out.getvalue()] == a",
    "box = student.Box()\nbox.put(items)\nassert box.items == items",
    "f = student.same\nf(items)\nassert f(items) == items",
    "student.same(items)\nitems = student.same([2])\nassert items == [2]",
    "student.save(items)\nwith open('out') as file:\n    assert file.read() == str(items)",
    "student.save(items)\nassert str(items) in np.loadtxt('out', str, delimiter='|')",
    "x = student.same(items)\nif before:\n    y = x\nelse:\n    y = None\nassert y == items",
    "if student.same(items):\n    assert len(items) == 2",
    "result = student.same(items)\nif not result:\n    return\nassert items",
    "try:\n    student.same(items)\nexcept ValueError:\n    assert items == []",
    "n = 0\nwith np.errstate():\n    student.same(items)\n    n = 2\nassert n == len(items)",
    "agrees(student.same, items)",
]


def rehearse(folder, body):
    (path := folder / "test_it.py").write_text(FILE.format(textwrap.indent(body, "    ")))
    stubs = dict.fromkeys(ANSWERS, Stub("e", "function", "f(x)", ""))
    link = WatchfulLink(WIRE, Callee(WIRE, ANSWERS).reply, stubs)
    link.watch(folder)
    exec(compile(path.read_text(), path, "exec"), names := {})
    names["test"](Proxy(lambda: link))
    link.require_no_blind_check()
    return link


@pytest.mark.parametrize("body", BLIND)
def test_a_check_of_a_copied_argument_is_refused(tmp_path, body):
    with pytest.raises(UserError, match="cannot fail"):
        rehearse(tmp_path, body)


@pytest.mark.parametrize("body", SOUND)
def test_a_check_that_a_student_can_fail_is_kept(tmp_path, monkeypatch, body):
    monkeypatch.chdir(tmp_path)
    FOLDERS[:] = [tmp_path] * ("save" in body)
    try:
        assert rehearse(tmp_path, body).recent
    finally:
        FOLDERS.clear()


@pytest.mark.parametrize("command", ["verify", "grade toy ann.ipynb --out out"])
def test_no_grade_rests_on_one(tmp_path, command):
    file = "tests/hidden/toy/test_double.py"
    blind = COURSE[file].replace("reference.double(items)", "reference.double(items) and items")
    write_course(tmp_path, {file: blind, "ann.ipynb": RIGHT})
    finished = run_grader(*command.split(), cwd=tmp_path)
    said = finished.stdout + finished.stderr
    assert finished.returncode and "test_double.py, line 14: `items` cannot fail" in said
    assert "arguments_after" in said and not list(tmp_path.glob("out/students/*/result.json"))
