"""The marks for the questions that are marked by hand, from all the markers' rows together."""

import difflib
from collections import defaultdict
from collections.abc import Iterable

from grader.course.config import Assignment
from grader.errors import UserError
from grader.gradebook.entries import NOTHING, START, TYPED, Entry, Key, is_from_page, read_entry
from grader.reports.grade import Mark
from grader.result import rounded
from grader.sheets import Row, Sheet, key

MISSPELT = 0.85  # how alike a part and a question's name must be


class Marks:
    """For each mark, rubric item and look, the rows that no other has replaced."""

    def __init__(self, sheets: Iterable[Sheet], assignment: Assignment) -> None:
        self.maxima = assignment.by_hand
        self.titles = {name: assignment.outline[name].title for name in self.maxima}
        self._names = {key(self.titles[name]): name for name in self.maxima}
        self._names |= {key(name): name for name in self.maxima}
        self.latest: dict[Key, list[Entry]] = {}
        self._items: dict[str, dict[str, Entry]] = defaultdict(dict)
        for row in (row for sheet in sheets for row in sheet.rows):
            if (part := self.question_of(row)) or is_from_page(row):
                self.add(read_entry(row, part))
        for entry in (entry for rivals in self.latest.values() for entry in rivals):
            self._check(entry)

    def question_of(self, row: Row) -> str:
        """The question that a row marks, or "" if its points are added to the tests' score."""
        if (part := key(row.get("part"))) in self._names:
            return self._names[part]
        close = difflib.get_close_matches(part, self._names, 1, MISSPELT)
        if part and (close or is_from_page(row)):
            raise UserError(
                f"{row.place}: no question that is marked by hand is named {row.get('part')!r}. "
                f"They are: {', '.join(self.maxima) or 'none'}. Correct the part, or delete the "
                "row. Points that are added on top need a part unlike those."
            )
        return ""

    def add(self, entry: Entry) -> None:
        rivals = self.latest.get(entry.key, [])
        if not any(rival.replaces(entry) for rival in rivals):
            self.latest[entry.key] = [*(each for each in rivals if not entry.replaces(each)), entry]
            if entry.item:
                self._items[entry.part][entry.item] = self.latest[entry.key][0]

    def rubric(self, part: str) -> list[Entry]:
        """A question's items, the oldest first."""
        return [item for _, item in sorted(self._items[part].items()) if item.points is not None]

    def current(self, student: str, part: str, item: str = "") -> Entry:
        """What stands now. Rows that agree on the points are taken together."""
        rivals = self.latest.get((key(student), part, item), [])
        empty = Entry(student=student, part=part, item=item)
        if len(rivals) < 2:
            return self.priced(rivals[0]) if rivals else empty
        first = next((entry for entry in rivals if entry.points is not None), rivals[0])
        comments = dict.fromkeys(filter(None, (entry.comment for entry in rivals)))
        looked = " ".join(entry.looked for entry in rivals).strip()
        return self.priced(first).but(comment=" ".join(comments), looked=looked)

    def priced(self, entry: Entry, items: Iterable[str] | None = None) -> Entry:
        """A mark at what its items, or these, are worth now. What was typed on top of them stays.

        With "start=10 a=-2" and 7 points, where `a` is now -4, it has 5 points.
        """
        chosen = set(entry.rubric if items is None else items) - {START, TYPED}
        if not (chosen or entry.rubric):
            return entry
        applied = [item for item in self.rubric(entry.part) if item.item in chosen]
        starts, old = [item.start or 0 for item in applied], dict(entry.rubric)
        # Two markers' items may count from different ends. Adding one must not turn the mark round.
        start = old.get(START, 0) if not starts or old.get(START) in starts else starts[0]
        worth = {START: start} | dict.fromkeys(sorted(chosen), 0.0)  # a deleted item may come back
        worth |= {item.item: item.points or 0 for item in applied}

        def within(points: float) -> float:
            return round(min(max(points, 0), self.maxima[entry.part]), 6)

        typed = old.pop(TYPED, None)
        before = within(sum(old.values()) if old else start)
        if entry.points is None:
            typed = None
        elif not old or entry.points != within(before + (typed or 0)):
            typed = round(entry.points - before, 6)
        is_marked = applied or typed is not None
        points = within(within(sum(worth.values())) + (typed or 0)) if is_marked else None
        worth |= {} if typed is None else {TYPED: typed}
        return entry.but(points=points, rubric=worth if chosen else {})

    def dispute(self, student: str, part: str, item: str = "") -> str:
        """Which rows disagree, if two that were written apart do."""
        rivals = map(self.priced, self.latest.get((key(student), part, item), []))
        claims = {
            (entry.score, entry.points, entry.start, entry.comment * bool(item)): entry
            for entry in rivals
            if item or entry.points is not None or entry.score is not None
        }
        places = [
            f"{entry.place} ({_points(entry.points if entry.score is None else entry.score)})"
            for entry in (claims.values() if len(claims) > 1 else ())
        ]
        return f"{' and '.join(places)} disagree." if places else ""

    def mark(self, student: str, part: str, stamp: str) -> Mark:
        """The mark that counts for the work with this stamp, or why there is none."""
        entry, most = self.current(student, part), self.maxima[part]
        applied = [item for item in self.rubric(part) if item.item in entry.rubric]
        disputes = (self.dispute("", part, item) for item in entry.rubric)
        trouble = self.dispute(student, part) or next(filter(None, disputes), "")
        if entry.points is not None and entry.work not in ("", stamp):
            trouble = "The work has changed since it was marked."
        elif (entry.points or 0) > most:
            trouble = "Its mark is over the maximum."
        points = 0 if entry.points is None and not most else entry.points
        comments = [(item.points, item.comment) for item in applied]
        return Mark(
            name=part,
            title=self.titles[part],
            points=None if trouble else points,
            max_score=most,
            comments=comments + [(None, entry.comment)] * bool(entry.comment),
            trouble=trouble,
        )

    def rows(self) -> list[Row]:
        """What the page has decided about each student, as rows that agree with each other."""
        entries = (
            self.current(rivals[0].student, part)
            for (student, part, _), rivals in self.latest.items()
            if student and (part or not self.dispute(student, part))
        )
        return [entry.as_row() for entry in entries if entry.work and entry.says != NOTHING]

    def _check(self, entry: Entry) -> None:
        most = self.maxima.get(entry.part, 0)
        if unknown := entry.rubric.keys() - {START, TYPED, *self._items[entry.part]}:
            raise UserError(
                f"{entry.place} has the rubric item {min(unknown)}, and no row says what that is. "
                "Restore the item's row, or take it out of `rubric`."
            )
        if entry.part and entry.student and not entry.work and not 0 <= (entry.points or 0) <= most:
            raise UserError(
                f"{entry.place}: a mark for {entry.part} must be from 0 to {rounded(most)}. "
                "Give extra credit or a deduction a part of its own."
            )


def _points(points: float | None) -> str:
    return "deleted" if points is None else f"{points:g} points"
