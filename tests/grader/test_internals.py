"""Internals of libraries whose change no other test would notice. See docs/architecture.md."""

import pickle

import hypothesis
from support import run_grader
from toy import RIGHT, write_course

from grader.judge.properties import Property


def test_pytest_s_words_for_a_missing_exception_are_reworded(tmp_path):
    test = """
        import pytest
        @pytest.mark.points(1)
        def test_nothing(student):
            "None is refused."
            with pytest.raises(TypeError):
                student.double(None)
    """
    work = (*RIGHT, "double = lambda items: [2 * item for item in items or []]")
    write_course(tmp_path, {"tests/visible/toy/test_double.py": test, "work.ipynb": work})
    said = run_grader("check", "toy", "work.ipynb", cwd=tmp_path).stdout
    assert "It should have raised" in said and "DID NOT" not in said


def test_a_property_knows_which_examples_are_written_out():
    @hypothesis.given(number=hypothesis.strategies.integers(0, 3))
    @hypothesis.example(number=99)
    def test(number):
        assert number >= 0

    (recorded := Property(test, seed=0)).record({})
    written = [pickle.loads(example) for example, is_so in recorded.examples.items() if is_so]
    assert written == [{"number": 99}] and len(recorded.examples) > 1
