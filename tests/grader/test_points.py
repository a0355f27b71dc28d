"""Fractional points add up exactly, and whole ones stay integers."""

import json
from fractions import Fraction

from hypothesis import given, settings
from hypothesis import strategies as st
from support import run_grader
from test_platform_classroom50 import IDENTITY, assert_valid
from toy import COURSE, DOUBLE, RIGHT, results_in, scores, write_course, write_files

from grader.result import exact


@settings(max_examples=100, derandomize=True, database=None)
@given(st.lists(st.fractions(0, 20, max_denominator=10), max_size=30))
def test_a_sum_has_no_float_noise(points):
    total = sum(points, Fraction())
    expected = int(total) if total.denominator == 1 else float(total)
    assert repr(exact(sum(map(float, points)))) == repr(expected)


def test_fractional_points_reach_every_output(tmp_path):
    worth = {"points(1)": "points(0.1)", "points(2)": "points(0.2)", "points(3)": "points(0.3)"}
    tests = {name: text for name, text in COURSE.items() if name.startswith("tests/")}
    for old, new in worth.items():
        tests = {name: text.replace(old, new) for name, text in tests.items()}
    course, out = write_course(tmp_path / "course", tests), tmp_path / "out"
    work = write_files(tmp_path / "class", {"all.ipynb": RIGHT, "part.ipynb": (DOUBLE,)})
    ended = run_grader("grade", "toy", work, "--out", out, cwd=course)
    assert ended.returncode == 0, ended.stderr
    results = results_in(out)
    assert repr([results[name]["score"] for name in ("all", "part")]) == "[1, 0.6]"
    assert scores(results["all"]) == {"double": 0.6, "total": 0.4}
    assert "all,graded,1,1,0.6,0.4" in (out / "grades.csv").read_text(encoding="utf-8-sig")
    assert "Score: 0.6 / 1<" in (out / "students/part/report.html").read_text(encoding="utf-8")

    bundle, checkout = tmp_path / "bundle", write_files(tmp_path / "repo", {"toy.ipynb": (DOUBLE,)})
    run_grader("release", "toy", "--for", "classroom50", "--out", bundle, cwd=course)
    run_grader("platform", "classroom50", checkout, cwd=bundle, env=dict(IDENTITY.values()))
    record = json.loads((checkout / "result.json").read_bytes())
    assert_valid(record)
    assert (record["score"], record["max-score"]) == (10, 20)
