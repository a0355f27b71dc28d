"""Results and grades made by hand, for tests of the reports."""

from grader.checking.failures import Explainer
from grader.checking.records import Failure, Frame, Value
from grader.explaining.records import Clues, Excerpt, Step, Suspect
from grader.reports.grade import Grade
from grader.result import Cell, Diagnosis, ExerciseResult, Hint, Result, Verdict


def wrong(returned, expected, call="f(1)"):
    """The failure for these two values."""
    write = Explainer(None, None)._value
    return Failure(
        "wrong", call=call, returned=write(returned, expected), expected=write(expected, returned)
    )


def exercise(*failures, name="first", hidden=False, **fields):
    """A test of ten points for each failure; None is a pass."""
    tests = [
        Verdict(
            name=f"test_{number}",
            title=f"Test {number} of {name}.",
            hidden=hidden,
            passed=not failure,
            score=0 if failure else 10,
            max_score=10,
            failure=failure,
        )
        for number, failure in enumerate(failures)
    ]
    score, most = sum(test.score for test in tests), 10 * len(tests)
    return ExerciseResult(
        name=name, title=name.title(), score=score, max_score=most, tests=tests, **fields
    )


def result(*exercises, student="s1", **fields):
    score = sum(it.score for it in exercises) if exercises else None
    most = sum(it.max_score for it in exercises) or 20
    return Result(
        student=student,
        assignment="demo",
        score=score,
        max_score=most,
        exercises=list(exercises),
        **fields,
    )


def grade(of, **fields):
    return Grade(**{"student": of.student, "score": of.score, "max_score": of.max_score} | fields)


def saying(text, student="s1"):
    """A result with the text in every place that a student or a name could reach."""
    value = Value(text=text, described=text)
    failure = Failure(
        kind="wrong",
        message=text,
        call=text,
        returned=value,
        compared=value,
        expected=Value(text=text[:-1] + "?", described=text[:-1] + "?"),
        trace=[Frame(where=text, line=1, code=text)],
    )
    clues = Clues([Excerpt(1, [text], text)], text, text, [Step(1, text, text)])
    diagnosis = Diagnosis(name=text, hint=text, also=[Hint(name=f"{text}2", hint=text)])
    suspects = [Suspect(text, 1, text)]
    known = exercise(failure, diagnosis=diagnosis, stand_ins=[text], suspects=suspects, clues=clues)
    return result(
        known,
        exercise(failure, name="second", behaviour=text),
        student=student,
        title=text,
        file=text,
        notes=[text],
        concerns=[text],
        cells=[Cell(label=text, source=text), Cell(label=text, source=text, is_code=False)],
    )
