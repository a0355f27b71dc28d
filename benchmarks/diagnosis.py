"""How often diagnosis names the mistake in wrong solutions that were written without the catalogue.

python -m benchmarks.diagnosis [FILE]
"""

import sys
import tomllib
from collections import Counter
from pathlib import Path

from grader.course.config import load_assignment
from grader.judge.session import open_judge

HERE = Path(__file__).parent


def main() -> None:
    source = Path(sys.argv[1]) if sys.argv[1:] else HERE / "fresh_mistakes.toml"
    cases = tomllib.loads(source.read_text(encoding="utf-8"))["solutions"]
    assignment = load_assignment(HERE.parent, "bpe")
    reference = {path.name: path.read_bytes() for path in assignment.solutions.glob("*.py")}
    submissions = [
        (str(number), reference | {f"{case['exercise']}.py": case["code"].encode()})
        for number, case in enumerate(cases)
    ]
    with open_judge(assignment, shrink=False) as judge:
        results = {int(result.student): result for result in judge.grade_all(submissions)}

    tally: Counter[str] = Counter()
    for number, case in enumerate(cases):
        exercise = next(part for part in results[number].exercises if part.name == case["exercise"])
        name = exercise.diagnosis.name if exercise.diagnosis else ""
        if exercise.passed:
            verdict = "not caught"
        elif not name:
            verdict = "not named"
        else:
            verdict = "named" if name == case.get("mistake") else "misnamed"
        tally[verdict] += 1
        print(f"{number:3} {verdict:11}{name or case['exercise']:42}{case['bug']}")
    print(", ".join(f"{count} {verdict}" for verdict, count in tally.most_common()))


if __name__ == "__main__":
    main()
