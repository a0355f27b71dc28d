"""A tiny course with tight limits, for tests of the engine that need no particular subject."""

import json
import os
import textwrap

from support import notebook

SLOWDOWN = float(os.environ.get("GRADER_TEST_SLOWDOWN", 1))  # of an emulated machine
SECRET = "canary-7f3a91"
DOUBLE = "def double(items):\n    return [2 * item for item in items]\n"
TOTAL = "def total(items):\n    return sum(double(items))\n"
RIGHT = (DOUBLE, TOTAL)

COURSE = {
    "course.toml": f"""
        [assignments.toy]
        limits.top_level_seconds = {0.6 * SLOWDOWN:g}
        limits.exercise_seconds = {0.6 * SLOWDOWN:g}
        limits.submission_seconds = {60 * SLOWDOWN:g}
        limits.memory_mb = 128
        limits.file_mb = 1
        limits.files = 8
        limits.threads = 4
        [assignments.toy.exercises.double]
        title = "Doubling"
        defines = ["double"]
        [assignments.toy.exercises.total]
        title = "Adding up"
        defines = ["total"]
        uses = ["double"]
    """,
    ".git/config": SECRET,
    "exercises/toy/double.py": "def double(items):\n    raise NotImplementedError\n",
    "exercises/toy/total.py": "def total(items):\n    raise NotImplementedError\n",
    "solutions/toy/double.py": f"SECRET = {SECRET!r}\n{DOUBLE}",
    "solutions/toy/total.py": f"from double import double\n{TOTAL}",
    "solutions/toy/mistakes/squares.py": '''
        """Twice a number is not its square."""
        def double(items):
            return [item * item for item in items]
    ''',
    "tests/visible/toy/test_double.py": '''
        import pytest
        @pytest.mark.points(1)
        def test_small(student):
            """Small numbers are doubled."""
            assert list(student.double([1, 3])) == [2, 6]
    ''',
    "tests/visible/toy/test_total.py": '''
        import pytest
        @pytest.mark.points(1)
        def test_small(student):
            """Small numbers are added up."""
            assert student.total([1, 3]) == 8
    ''',
    "tests/hidden/toy/test_double.py": f'''
        import pytest
        from hypothesis import given, settings, strategies as st
        SECRET = {SECRET!r}
        @pytest.mark.points(2)
        def test_nothing(student):
            """An empty list stays empty."""
            assert list(student.double([])) == []
        @pytest.mark.points(3)
        @settings(max_examples=30)
        @given(st.lists(st.integers(0, 10**6), min_size=1))
        def test_any(student, reference, items):
            """Any numbers are doubled."""
            assert list(student.double(items)) == reference.double(items)
    ''',
    "tests/hidden/toy/test_total.py": '''
        import pytest
        @pytest.mark.points(3)
        @pytest.mark.parametrize("items", [[5], [424242, 7]])
        def test_large(student, reference, items):
            """Large numbers are added up."""
            assert student.total(items) == reference.total(items)
    ''',
}


def write_files(folder, files):
    """Text is dedented, a tuple is a notebook's cells, and None removes the file."""
    for name, content in files.items():
        path = folder / name
        path.parent.mkdir(parents=True, exist_ok=True)
        if isinstance(content, tuple):
            path.write_bytes(notebook(*map(textwrap.dedent, content)))
        elif isinstance(content, str):
            path.write_text(textwrap.dedent(content), encoding="utf-8")
        elif content is not None:
            path.write_bytes(content)
    return folder


def write_course(folder, changes=None):
    return write_files(folder, COURSE | (changes or {}))


def results_in(out):
    files = out.glob("students/*/result.json")
    return {path.parent.name: json.loads(path.read_bytes()) for path in files}


def with_tests(result):
    return [exercise for exercise in result["exercises"] if not exercise["by_hand"]]


def scores(result):
    return {exercise["name"]: exercise["score"] for exercise in result["exercises"]}


def failures(result):
    tests = [test for exercise in result["exercises"] for test in exercise["tests"]]
    return [test["failure"] for test in tests if test["failure"]]
