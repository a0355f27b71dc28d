"""What a student's push leaves for GitHub Classroom's reporter, and on the run's page."""

import base64
import json
import os
from pathlib import Path

from grader.platforms.feedback import checks, markdown
from grader.platforms.submission import grade_folder
from grader.reports.terminal import print_result


def run(checkout: Path) -> None:
    """Run the visible tests, and set the step's output `result` and the job's summary."""
    result = grade_folder(checkout)
    print_result(result)
    failed = "error" if result.score is None else "fail"
    tests = [
        {
            "name": check.title,
            "status": "pass" if check.passed else failed,
            "score": check.score,
            "message": check.title,  # printed in place of the name, for an error
            "line_no": 0,  # or the reporter prints "line undefined"
        }
        for check in checks(result)
    ]
    status = "pass" if all(test["status"] == "pass" for test in tests) else failed
    payload = {"version": 1, "status": status, "max_score": result.max_score, "tests": tests}
    _append("GITHUB_OUTPUT", f"result={base64.b64encode(json.dumps(payload).encode()).decode()}\n")
    _append("GITHUB_STEP_SUMMARY", markdown(result))


def _append(variable: str, text: str) -> None:
    with Path(os.environ[variable]).open("a", encoding="utf-8") as file:
        file.write(text)
