"""What `grader verify` says of an assignment that is written as notebooks."""

from grader.course.config import Assignment
from grader.judge.notebooks.grading import NotebookJudge, solution_of
from grader.judge.proof import brief
from grader.judge.session import open_judge


def prove(assignment: Assignment) -> tuple[list[str], list[str]]:
    """Grade the solution and the blank handout. Returns a summary, and what to fix."""
    problems, unsealed, count = [], [], 0
    with open_judge(assignment) as judge:
        assert isinstance(judge, NotebookJudge)
        if not judge.source.has_solution:
            folder = judge.source.folder
            problems.append(f"{folder} has no solution. Use the instructor's own notebooks.")
        for name, notebook in judge.source.notebooks.items():
            path, tests = judge.source.folder / name, judge.tests[name]
            blank = judge.sit(name, solution_of(notebook, is_blank=True), {}).outcomes
            for test in tests:
                label = f"{path}: {test.written.name}"
                if (solved := judge.failed_by_solution.get(test)) and solved.failure:
                    problems.append(f"{label} fails for the solution ({brief(solved.failure)}).")
                if blank[test].share * test.written.points:
                    problems.append(f"{label} gives points to the blank handout. Ask for more.")
            count += len(tests)
            prefix = f"{name}: " * (len(judge.tests) > 1)
            unsealed += [
                prefix + test.written.name
                for test in tests
                if not (test.plan.is_sealed and judge.is_strict)
            ]
        limits = judge.assignment.limits
    summary = [f"{assignment.name}: {count - len(unsealed)} of {count} tests are sealed."]
    by_hand = [each for each in judge.source.questions if each.by_hand is not None]
    if by_hand:
        listed = ", ".join(f"{each.name} ({each.by_hand:g})" for each in by_hand)
        summary.append(f"To be marked by hand, and not in the tests' score: {listed}.")
    summary += [f"In the solution, {note}" for note in judge.solution_notes]
    if unsealed:
        summary.append(f"These rest on the word of the student's kernel: {', '.join(unsealed)}.")
    summary.append(
        f"Limits: {limits.top_level_seconds:g} s for a statement, {limits.exercise_seconds:g} s "
        f"for a test, {limits.memory_mb} MB, {limits.files} files of {limits.file_mb} MB."
    )
    return summary, problems
