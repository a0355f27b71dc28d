"""What Classroom 50's runner reads from the checkout when the autograder has ended."""

import json
import os
from datetime import UTC, datetime
from pathlib import Path

from grader.platforms.feedback import checks, markdown
from grader.platforms.submission import grade_folder
from grader.reports.terminal import print_result

FROM_ENVIRONMENT = {
    "classroom": "CLASSROOM",
    "assignment": "ASSIGNMENT",
    "assignment_type": "ASSIGNMENT_TYPE",
    "owner": "OWNER",
    "submission": "SUBMISSION_TAG",
    "commit": "COMMIT_URL",
    "release": "RELEASE_URL",
    "review": "REVIEW_URL",
}


def run(checkout: Path) -> None:
    """Run the visible tests, and write result.json and the text of the submission's release."""
    result = grade_folder(checkout)
    print_result(result)
    # The platform takes only integers, so fractional points are sent as hundredths.
    scale = 100 if any(check.max_score % 1 for check in checks(result)) else 1
    tests = [
        (check.title, check.passed, round(scale * check.score), round(scale * check.max_score))
        for check in checks(result)
    ]
    record = {
        "schema": "classroom50/result/v1",
        **{field: os.environ[variable] for field, variable in FROM_ENVIRONMENT.items()},
        "datetime": datetime.now(UTC).strftime("%Y-%m-%dT%H:%M:%SZ"),
        "score": sum(score for _, _, score, _ in tests),
        "max-score": sum(most for *_, most in tests),
        "tests": [dict(zip(("test-name", "passed", "score", "max-score"), test)) for test in tests],
    }
    texts = {"result.json": json.dumps(record), "release-body.md": markdown(result)}
    for name, text in texts.items():
        (checkout / name).unlink(missing_ok=True)  # a link of the student's could lead anywhere
        (checkout / name).write_text(text, encoding="utf-8")
