"""What there is to mark in a folder of results, kept in step with the files on disk."""

import re
import secrets
from collections.abc import Sequence
from pathlib import Path

from grader.course.config import Assignment
from grader.course.lesson import handouts
from grader.errors import UserError
from grader.gradebook import store
from grader.gradebook.entries import NOTHING, Entry
from grader.gradebook.fingerprint import digest
from grader.gradebook.publish import Book, Standing
from grader.gradebook.reopening import apply_marks, course_of, finished_ledger, reopen
from grader.marking.marker_file import MarkerFile
from grader.reports.findings import concerns_of
from grader.reports.grade import Grade, Mark
from grader.result import Answer, Cell, Result
from grader.sheets import key

LOOK = ""  # in place of a question's name: the pile of students who need a look


class Desk:
    """A pile for each question. A *paper* in it is one answer, and all the students who gave it."""

    def __init__(
        self,
        out: Path,
        marker: str,
        course: Path | None = None,
        decisions: Sequence[Path] = (),
        share: tuple[int, int] = (1, 1),  # the first of three is (1, 3), on any machine
    ) -> None:
        self.out, self._share, self._given = out, share, [path.resolve() for path in decisions]
        ledger = finished_ledger(out)
        self.assignment = course_of(out, ledger, course)
        own = self.assignment.root / "decisions" / self.assignment.name
        folder = next(filter(Path.is_dir, self._given or ledger.decisions), own)
        self.path = folder / "marks-{}.csv".format(re.sub(r"[^\w-]", "_", key(marker)))
        self._author = f"m{secrets.token_hex(3)}"  # in versions; two markers may share a name
        self._places = [own.parent, folder, *self._given, *ledger.decisions]
        self._apart: set[tuple[str, str]] = set()
        self._read_results()

    def refresh(self) -> None:
        """Read again whatever another run, marker or spreadsheet has changed."""
        if _state([self.out / store.LEDGER]) != self._results_seen:
            ledger = store.load(self.out / store.LEDGER, store.Ledger)
            if ledger and ledger.finished:  # while `grade` runs, marking goes on as it was
                self._read_results()
        if self._decisions_state() != self._decisions_seen:
            self._read_decisions(self.book)

    def _read_results(self) -> None:
        state = _state([self.out / store.LEDGER])
        self.assignment = assignment = self._course()
        given = handouts(assignment).values() if assignment.by_hand else ()
        asked = {each.name: each for handout in given for each in handout.questions}
        self.questions = {name: asked[name] for name in assignment.by_hand}
        book = reopen(self.out, assignment, self._decisions())
        self.results = {student: self._result(student) for student in book.records}
        self._read_decisions(book)
        self._results_seen = state

    def _read_decisions(self, known: Book) -> None:
        state = self._decisions_state()
        self.book = reopen(self.out, self.assignment, self._decisions(), known)
        self._file = MarkerFile(self.path, self.book.files.sheets, self.book.marks)
        self._marks: dict[tuple[str, str], Mark] = {}
        self._grades: dict[str, Grade] = {}
        self._make_piles()
        self._decisions_seen: object = state

    def _course(self) -> Assignment:
        return course_of(self.out, finished_ledger(self.out), self.assignment.root)

    def _decisions(self) -> list[Path]:
        """With --decisions, the marker's own file counts wherever it is."""
        is_among = any(map(self.path.is_relative_to, self._given))
        return self._given + [self.path] * bool(self._given and not is_among and self.path.exists())

    def _decisions_state(self) -> object:
        return _state([file for top in self._places for file in (top, *top.rglob("[!.~]*"))])

    def _result(self, student: str) -> Result:
        result = store.saved_result(self.out, student)
        for exercise in result.exercises:  # the page needs only their scores
            exercise.tests, exercise.clues = [], None
        return result

    def _make_piles(self) -> None:
        piles: dict[str, dict[str, list[str]]] = {name: {} for name in [*self.questions, LOOK]}
        for student, result in sorted(self.results.items()):
            for exercise in result.by_hand:
                if exercise.answer and exercise.name in piles:
                    piles[exercise.name].setdefault(exercise.answer.likeness, []).append(student)
            if self.concerns(student) or self.book.marks.current(student, LOOK).looked:
                piles[LOOK][f"s{digest([student])[:15]}"] = [student]
        number, of = self._share
        self.piles: dict[str, dict[str, list[str]]] = {}
        for name, pile in piles.items():
            papers = (paper for paper in pile if int(digest([paper]), 16) % of == number - 1)
            # In the order of their digests, which says nothing of who wrote them.
            self.piles[name] = dict(
                sorted(part for paper in papers for part in self._parts(name, paper, pile[paper]))
            )

    def _parts(self, pile: str, paper: str, students: list[str]) -> list[tuple[str, list[str]]]:
        """Students whose marks differ are never marked together, or one would lose theirs."""
        if students[1:]:
            counting = [each for each in students if self.mark(each, pile).points is not None]
            entries = (self.book.marks.current(each, pile) for each in counting or students)
            if len({repr(entry.says) for entry in entries if entry.says != NOTHING}) > 1:
                self._apart.add((pile, paper))
        if (pile, paper) not in self._apart:
            return [(paper, students)]
        return [(f"{paper}_{digest([student])[:8]}", [student]) for student in students]

    def split(self, pile: str, paper: str) -> None:
        """From now on, show each of this paper's students apart."""
        self._apart.add((pile, paper))
        self._make_piles()

    def answer(self, student: str, question: str) -> Answer:
        found = (each.answer for each in self.results[student].by_hand if each.name == question)
        return next(filter(None, found))

    def cells(self, student: str, question: str) -> list[Cell]:
        answers = store.load(self.out / "students" / student / "answers.json", store.Answers)
        if not answers or question not in answers.root:
            raise UserError(f"{self.out} has lost an answers.json. Run `grader grade` again.")
        return answers.root[question]

    def mark(self, student: str, question: str) -> Mark:
        if (student, question) not in self._marks:
            stamp = self.answer(student, question).stamp
            self._marks[student, question] = self.book.marks.mark(student, question, stamp)
        return self._marks[student, question]

    def grade(self, student: str) -> Grade:
        if student not in self._grades:
            self._grades[student] = self.book.grade(self.results[student])
        return self._grades[student]

    def concerns(self, student: str) -> list[str]:
        return concerns_of(self.results[student], self.grade(student))

    def is_done(self, pile: str, student: str) -> bool:
        if pile == LOOK:
            return set(self.concerns(student)) <= set(self.grade(student).settled)
        decision = self.book.decided.get(key(student))
        has_final_score = decision is not None and decision.score is not None
        return has_final_score or self.mark(student, pile).points is not None

    def save(self, changes: list[Entry]) -> None:
        """Each change replaces all that this page knows about the same thing."""
        marks, saved = self.book.marks, []
        self._decisions_seen = None  # so that a change that is not saved is forgotten
        for entry in changes:
            version = {self._author: 0}
            for rival in marks.latest.get(entry.key, []):
                version |= {who: max(n, version.get(who, 0)) for who, n in rival.version.items()}
            version[self._author] += 1
            saved.append(entry.but(version=version, place=str(self.path)))
            marks.add(saved[-1])
            self._marks.pop((entry.student, entry.part), None)
            self._grades.pop(entry.student, None)
        if any(entry.item for entry in changes):
            self._marks, self._grades = {}, {}
        for entry in (entry for entry in changes if entry.part == LOOK):
            self.book.decide()  # these two refuse what does not fit the typed decisions
            self.grade(entry.student)
        self._file.save(saved)
        self._decisions_seen = self._decisions_state()

    def publish(self) -> list[Standing]:
        """Bring the reports, `grades.csv` and the class page up to date."""
        with store.locked(self.out):
            return apply_marks(self.out, self._course(), self._decisions())


def _state(paths: list[Path]) -> object:
    """Differs once one of these files has changed, come or gone."""
    found = {path: path.stat() for path in paths if path.is_file()}
    return {path: (each.st_ino, each.st_mtime_ns, each.st_size) for path, each in found.items()}
