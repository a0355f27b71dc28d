"""From saved results and decisions to the reports, `grades.csv` and the class page."""

from pathlib import Path
from typing import NamedTuple

from grader.course.config import Assignment
from grader.gradebook import store
from grader.gradebook.decision_files import DecisionFiles
from grader.gradebook.decisions import Decision, read_decisions
from grader.gradebook.fingerprint import digest
from grader.gradebook.grade import final_grade
from grader.gradebook.marks import Marks
from grader.reports.findings import concerns_of
from grader.reports.grade import Grade
from grader.reports.pages import class_page, student_report
from grader.reports.summary import Summary
from grader.result import Result, rounded
from grader.sheets import as_csv, key

OUTDATED = "Graded with an earlier course or grader. Give this submission to `grader grade` again."
OTHER_WORK = (
    "The marks or the time in the decisions were given for earlier work, and still apply. Change "
    "the row, or confirm it in `grader mark` or by writing something under `notes`."
)


class Standing(NamedTuple):
    """A student's line in the summary of a run."""

    grade: Grade
    status: str  # the result's, or "unmarked"
    remarks: list[str]  # why there is no score, or why the instructor should have a look
    tests_score: str  # such as "12 / 15"


class Book:
    """A folder's results, with all that the staff have decided about them."""

    def __init__(
        self,
        assignment: Assignment,
        out: Path,
        ledger: store.Ledger,
        records: dict[str, store.Record],
        files: DecisionFiles,
    ) -> None:
        self.assignment, self.out, self.ledger, self.records = assignment, out, ledger, records
        self.files, self.marks = files, Marks(files.sheets, assignment)
        self.decide()

    def decide(self) -> None:
        self.decided = read_decisions(self.files.sheets, self.assignment.due, self.marks)

    def tie_decisions(self) -> None:
        """Tie each student's typed rows to their present work, if the rows are new or edited."""
        earlier, self.ledger.decided_for = self.ledger.decided_for or {}, {}
        for student, record in sorted(self.records.items()):
            if rows := self.decided.get(key(student), Decision()).about_the_work:
                tie = earlier.get(student)
                if tie is None or tie.rows != digest(rows):
                    tie = store.DecidedFor(rows=digest(rows), work=record.identity)
                self.ledger.decided_for[student] = tie

    def grade(self, result: Result) -> Grade:
        """A student's final grade, and which of the concerns about it are settled."""
        record, assignment = self.records[result.student], self.assignment
        decision = self.decided.get(key(result.student), Decision())
        stamps = {each.name: each.answer.stamp for each in result.by_hand if each.answer}
        marks = [
            self.marks.mark(result.student, name, stamps.get(name, ""))
            for name in assignment.by_hand
        ]
        grade = final_grade(
            result, record.receipt, decision, assignment.due, assignment.late, marks
        )
        tie = (self.ledger.decided_for or {}).get(result.student)
        has_changed = tie and record.identity and not record.is_work(tie.work)
        if has_changed or decision.overridden_work not in ("", record.stamp):
            grade.concerns.append(OTHER_WORK)
        elif decision.score is not None:
            grade.settled = concerns_of(result, grade.model_copy(update={"concerns": []}))
        grade.settled += [
            concern
            for concern in concerns_of(result, grade)
            if record.tag(concern) in decision.looked
            or ("yes" in decision.looked and concern != OTHER_WORK)
        ]
        grade.concerns += filter(None, [self.marks.dispute(result.student, "")])
        return grade

    def publish(self) -> list[Standing]:
        """Write all that depends on decisions, holding only one result in memory at a time."""
        assignment, out, ledger = self.assignment, self.out, self.ledger
        standings = []
        table: list[list[str | float | None]] = [
            ["student", "status", "score", "max_score", *assignment.outline]
        ]
        summary = Summary()
        for student in sorted(self.records, key=key):
            result = store.saved_result(out, student)
            grade = self.grade(result)
            store.write(out, f"students/{student}/report.html", student_report(result, grade))
            troubled = (mark for mark in grade.unmarked if mark.trouble)
            grade.concerns += [f"{mark.title}: {mark.trouble}" for mark in troubled]
            grade.concerns += [OUTDATED] * (self.records[student].course != ledger.version)
            summary.add(result, grade)
            standings.append(standing := _standing(result, grade))
            scores = {part.name: part.score for part in result.tested if result.score is not None}
            scores |= {mark.name: mark.points for mark in grade.marks}
            points = (grade.score, grade.max_score, *map(scores.get, assignment.outline))
            table.append([student, standing.status, *(each and rounded(each) for each in points)])
        store.write(out, "grades.csv", as_csv(table))
        store.write(out, "index.html", class_page(assignment.title, summary))

        files = self.files
        ledger.decisions, ledger.set_aside = files.paths, files.set_aside
        ledger.rules, ledger.marks, ledger.finished = files.rules, files.marks, True
        ledger.scores = {row.grade.student: row.grade.score for row in standings}
        ledger.max_scores = {row.grade.student: row.grade.max_score for row in standings}
        ledger.unmarked = [row.grade.student for row in standings if row.status == "unmarked"]
        ledger.decided_for_other_work = [
            row.grade.student for row in standings if OTHER_WORK in row.remarks
        ]
        return standings


def _standing(result: Result, grade: Grade) -> Standing:
    status = "unmarked" if result.score is not None and grade.unmarked else result.status
    cause = result.notes[:1] if grade.score is None and result.score is None else []
    concerns = [each for each in result.concerns + grade.concerns if each not in grade.settled]
    tests_score = f"{rounded(result.score or 0)} / {rounded(result.max_score)}"
    return Standing(grade, status, cause + concerns, tests_score)
