"""Gradescope's results.json: the visible tests at once, and the grade when it is published."""

import json
from pathlib import Path
from typing import Any

from grader.errors import UserError
from grader.platforms.feedback import remarks
from grader.platforms.submission import grade_folder
from grader.reports.findings import caveat, headline, points_of
from grader.reports.terminal import advice
from grader.result import Result


def run(root: Path) -> None:
    """Grade the submission under `root`. On any failure, run_autograder's fallback result stays."""
    # What is shown at once comes from a run of its own. In the full run, the hints, the notes and
    # the stand-ins depend on hidden tests, and a function could repeat their inputs back.
    preview = _grade(root, hidden=False)
    full = preview if preview.status == "unreadable" else _grade(root, hidden=True)
    record = {
        "score": full.score or 0,  # Gradescope withholds it for as long as it withholds any test
        "stdout_visibility": "hidden",
        "tests": [
            *(test | {"visibility": "visible"} for test in _tests(preview)),
            *(test | {"visibility": "after_published"} for test in _tests(full)),
        ],
    }
    (root / "results/results.json").write_text(json.dumps(record, indent=1), encoding="utf-8")


def _grade(root: Path, hidden: bool) -> Result:
    secrets = [root / "submission", root / "results", *root.glob("submission_metadata.json")]
    result = grade_folder(root / "submission", hidden, secrets)
    if result.status == "grader-error":
        raise UserError(f"The grader failed. {remarks(result)}")
    return result.for_student()


def _tests(result: Result) -> list[dict[str, Any]]:
    # Gradescope shows an unreadable submission as 0, so `caveat`'s "not a zero" would be false.
    remark = "Submit again, or ask your instructor." if result.score is None else caveat(result)
    tests = [_test(headline(result), result.passed, f"{remarks(result)}\n{remark}".strip())]
    for exercise in result.tested:
        test = _test(exercise.title, exercise.passed, advice(exercise))
        if result.visible_only:
            tests.append(test | {"name": f"{exercise.title} (visible tests)"})
        else:
            tests.append(test | {"score": exercise.score, "max_score": exercise.max_score})
    return tests + [
        {"name": f"{exercise.title}: {points_of(exercise)}"} for exercise in result.by_hand
    ]


def _test(name: str, passed: bool, output: str) -> dict[str, Any]:
    status = "passed" if passed else "failed"
    return {"name": name, "status": status, "output": output, "output_format": "text"}
