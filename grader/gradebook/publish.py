"""From saved results and decisions to the reports, `grades.csv` and the class page."""

from collections.abc import Iterable
from pathlib import Path
from typing import NamedTuple

from grader.course.config import Assignment
from grader.gradebook import store
from grader.gradebook.decisions import Decision
from grader.gradebook.grade import final_grade
from grader.reports.grade import Grade
from grader.reports.pages import class_page, student_report
from grader.result import Status, rounded
from grader.sheets import as_csv, key

OUTDATED = "Graded with an earlier course or grader. Give this submission to `grader grade` again."


class Standing(NamedTuple):
    """A student's line in the summary of a run."""

    grade: Grade
    status: Status
    remarks: list[str]  # why there is no score, or why the instructor should have a look


def publish(
    assignment: Assignment,
    records: Iterable[store.Record],
    decisions: dict[str, Decision],
    version: str,
    out: Path,
) -> list[Standing]:
    """Write all that depends on decisions, holding only one result in memory at a time."""
    standings = []
    table: list[list[str | float | None]] = [
        ["student", "status", "score", "max_score", *assignment.exercises]
    ]
    for record in sorted(records, key=lambda record: key(record.student)):
        result = store.saved_result(out, record.student)
        decision = decisions.get(key(record.student), Decision())
        grade = final_grade(result, record.receipt, decision, assignment.due, assignment.late)
        report = student_report(result, grade.model_copy(update={"concerns": []}))
        store.write(out, f"students/{record.student}/report.html", report)
        if record.course != version:
            grade.concerns.append(OUTDATED)
        scores = {part.name: part.score for part in result.exercises if result.score is not None}
        by_exercise = map(scores.get, assignment.exercises)
        points = (each and rounded(each) for each in (grade.score, grade.max_score, *by_exercise))
        table.append([grade.student, result.status, *points])
        cause = result.notes[:1] if grade.score is None else []
        standings.append(Standing(grade, result.status, cause + result.concerns + grade.concerns))
    store.write(out, "grades.csv", as_csv(table))
    rows = ((store.saved_result(out, row.grade.student), row.grade) for row in standings)
    store.write(out, "index.html", class_page(assignment.title, rows))
    return standings
