"""Trying a handout's self-check at release, and recording how each known mistake fares in it."""

import functools
from collections import defaultdict
from typing import Any

from grader.checking.replay import outcome_of
from grader.course.config import Assignment
from grader.course.solutions import Variant, variants
from grader.course.stubs import read_stubs
from grader.errors import UserError
from grader.explaining.examination import symptoms_of
from grader.judge.trusted import load
from grader.release.selfcheck.direct import DIRECT
from grader.release.selfcheck.loader import set_up
from grader.release.selfcheck.visible import fingerprint

RELEASE_SECONDS = 60  # for a call of the author's own code
RULES = (
    "Visible tests are plain functions that may use `student`, capsys, tmp_path, "
    "monkeypatch.setattr and chdir, their own file's plain @pytest.fixture functions, and pytest's "
    "mark.points, mark.parametrize, param, raises and approx."
)


def record_hints(assignment: Assignment, plan: dict[str, Any], sources: dict[str, str]) -> None:
    """Try the self-check on the reference, then note the outcomes that single out a mistake."""
    mistakes = variants(assignment, "mistakes") if assignment.feedback != "score" else []
    # What is recorded of a variable's wrong values would tell which value is right.
    quizzes = {stub.exercise for stub in read_stubs(assignment).values() if stub.kind == "variable"}
    commands = functools.cache(lambda: set_up({}, plan, sources))

    def run(exercise: str, variant: Variant | None = None) -> Any:
        answers = load(assignment, variant)
        try:
            commands().graded.answers.found = answers
            return commands().run(exercise, RELEASE_SECONDS)
        except Exception as error:
            raise UserError(
                f"The handout cannot run its toolkit or {assignment.visible_tests}/"
                f"test_{exercise}.py: {type(error).__name__}: {error}\n{RULES}"
            ) from error

    for exercise, about in plan["exercises"].items():
        right = run(exercise)
        if not right.verdicts or not right.passed:
            reports = (f"{title}\n{report}" for title, report in right.verdicts if report)
            raise UserError(
                f"{assignment.visible_tests}/test_{exercise}.py: the reference does not pass the "
                f"handout's self-check.\n{next(reports, 'No test found.')}\n{RULES}"
            )
        calls = enumerate(right.all_calls())
        about["for_effect"] = [index for index, call in calls if call.is_for_effect(DIRECT)]
        # Only a result that a visible test spells out may guide an explanation in the notebook.
        public = right.public_calls()
        about["public"] = [
            index
            for index, call in enumerate(public)
            if not symptoms_of(DIRECT, right.callee.reply, [[call]])
        ]
        scripts = [[public[index]] for index in about["public"]]
        about["has_hints"] = assignment.feedback != "score"
        twins, about["hints"], about["symptoms"] = defaultdict(list), {}, {}
        for mistake in mistakes:
            if mistake.exercise == exercise and exercise not in quizzes:
                wrong = run(exercise, mistake)
                made = wrong.all_calls()
                # Any typing error can make every call raise, so that says nothing.
                is_telling = any(not outcome_of(DIRECT, call.reply).exception for call in made)
                twins[fingerprint(made, about["for_effect"])].append(mistake.name * is_telling)
                if not wrong.passed:
                    symptoms = symptoms_of(DIRECT, wrong.callee.reply, scripts)
                    about["symptoms"][mistake.name] = {
                        key: tuple(symptoms[key]) for key in symptoms
                    }
                    about["hints"][mistake.name] = mistake.hint
        about["exact"] = {
            key: name
            for key, (name, *others) in twins.items()
            if name in about["hints"] and not others
        }
