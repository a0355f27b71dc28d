"""Score many answers quickly: each on its own exercise alone, and with no kernel.

`python score_answers.py COURSE ASSIGNMENT` reads `{name: [exercise, source]}` as JSON, and prints
each answer's score. The source runs after the reference's, unconfined: give it only our own code.
"""

import contextlib
import io
import json
import sys
import tempfile
from pathlib import Path

from grader.checking.proxy import Link
from grader.course.config import load_assignment
from grader.course.solutions import Variant
from grader.course.stubs import read_stubs
from grader.judge import trusted
from grader.judge.rehearsal import rehearse
from grader.judge.suite import Suite
from grader.protocol.wire import WIRE


def score(suite, answer):
    link = Link(WIRE, trusted.replies(suite.assignment, answer), suite.stubs)
    tests = [test for test in suite.tests if test.exercise == answer.exercise]
    suite.start_afresh()
    failed = [(test, failure) for test in tests if (failure := suite.run(test, link))]
    total = sum(test.points for test in tests)
    return {
        "share": 1 - sum(test.points for test, _ in failed) / total,
        "failed": sorted({test.name for test, _ in failed}),
        "raises": any(failure.kind == "raised" for _, failure in failed),
    }


def main(course, name):
    assignment = load_assignment(Path(course), name)
    suite = Suite(assignment, read_stubs(assignment), hidden=True)
    rehearse(suite)
    scores = {}
    with tempfile.TemporaryDirectory() as folder, contextlib.redirect_stdout(io.StringIO()):
        for number, (answer, (exercise, source)) in enumerate(json.load(sys.stdin).items()):
            path = Path(folder, f"{number}.py")
            path.write_text(source, encoding="utf-8")
            scores[answer] = score(suite, Variant(path, exercise, hint=""))
    print(json.dumps(scores))


if __name__ == "__main__":
    main(*sys.argv[1:])
