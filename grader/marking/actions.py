"""What a marker can do. Each action changes one thing, so a second tab undoes nothing."""

from collections.abc import Callable
from typing import Literal

from pydantic import BaseModel, Field

from grader.errors import UserError
from grader.gradebook.entries import NOTHING, Entry
from grader.marking.desk import LOOK, Desk
from grader.reports.text import readable
from grader.result import rounded
from grader.sheets import number

MOST_TEXT = 20_000
Change = Literal["toggle", "points", "all", "comment", "keep", "define", "delete", "count"]


class Step(BaseModel):
    """What an action changed. The page keeps these, to undo them."""

    before: list[Entry]
    after: list[Entry]


class Action(BaseModel):
    do: Literal["show", "split", "undo"] | Change = "show"
    pile: str | None = None
    paper: str = ""
    go: Literal["", "next", "previous", "unmarked"] = ""
    names: bool = False
    whole: bool = False  # the page has just been loaded
    item: str = Field(default="", pattern=r"^(i[a-z0-9]{1,20})?$")
    on: bool = True
    points: str = ""
    text: str = Field(default="", max_length=MOST_TEXT)
    was: str = ""  # the comment as the page last saw it
    step: Step | None = None


def perform(desk: Desk, action: Action) -> Step | None:
    """Make and save the action's changes."""
    if action.do == "show":
        return None
    is_undo = action.do == "undo"  # its step names the students, so their group may have been split
    if not is_undo and action.paper not in desk.piles.get(str(action.pile), {}):
        raise UserError("Not saved: this answer or its marks changed elsewhere. Press n.")
    if action.do == "split":
        desk.split(str(action.pile), action.paper)
        return None
    changes = _undone(desk, action.step) if is_undo else _Change(desk, action).entries()
    before = _standing(desk, changes)
    desk.save(changes)
    return Step(before=before, after=_standing(desk, changes))


def shown_entry(desk: Desk, pile: str, paper: str) -> Entry:
    """The mark that the page shows for a paper: one that counts, before one that is in doubt."""
    if pile == LOOK:
        return desk.book.marks.current(desk.piles[pile][paper][0], pile)

    def rank(student: str) -> tuple[bool, bool]:
        says = desk.book.marks.current(student, pile).says
        return desk.mark(student, pile).points is not None, says != NOTHING

    return desk.book.marks.current(max(desk.piles[pile][paper], key=rank), pile)


class _Change:
    def __init__(self, desk: Desk, action: Action) -> None:
        self.desk, self.action, self.pile = desk, action, str(action.pile)
        self.marks, self.students = desk.book.marks, desk.piles[self.pile][action.paper]
        self.shown = shown_entry(desk, self.pile, action.paper)
        self.text = readable(action.text).strip()

    def entries(self) -> list[Entry]:
        if self.pile == LOOK and self.action.do not in ("points", "comment", "keep"):
            raise UserError("There is no rubric here. Give a final score, or press f for fine.")
        method: Callable[[], list[Entry]] = getattr(self, f"_{self.action.do}")
        return method()

    def _toggle(self) -> list[Entry]:
        self._item()
        items, item = set(self.shown.rubric), {self.action.item}
        return self._for_all(
            self.marks.priced(self.shown, items | item if self.action.on else items - item)
        )

    def _points(self) -> list[Entry]:
        most = self.marks.maxima.get(self.pile, self.desk.grade(self.students[0]).max_score)
        points = self._number(0, most) if self.action.points.strip() else None
        if self.pile == LOOK:
            return self._settled(self.shown.but(score=points), is_settled=points is not None)
        return self._for_all(self.marks.priced(self.shown.but(points=points)))

    def _all(self) -> list[Entry]:
        """Full marks, or none."""
        points = self.marks.maxima[self.pile] * self.action.on
        return self._for_all(self.shown.but(points=points, rubric={}))

    def _comment(self) -> list[Entry]:
        """What another tab or marker has written meanwhile is kept."""
        others = self.shown.comment.removesuffix(readable(self.action.was).strip()).strip()
        text = self.text if others in self.text else f"{others}\n{self.text}".strip()
        if self.pile == LOOK:
            stamp = self.shown.work or self.desk.book.records[self.shown.student].stamp
            return [self.shown.but(comment=text, work=stamp)]
        if any(self.desk.mark(student, self.pile).trouble for student in self.students):
            raise UserError("Not saved: first keep this mark, or change it.")
        return self._for_all(self.shown.but(comment=text))

    def _keep(self) -> list[Entry]:
        if self.pile == LOOK:
            return self._settled(self.shown, is_settled=True)
        if self.shown.points is None:
            raise UserError("This answer has no mark to keep.")
        return self._for_all(self.shown)

    def _define(self) -> list[Entry]:
        """The sign of the first item says which way the rubric counts."""
        most, item = self.marks.maxima[self.pile], self.action.item
        points, rubric = self._number(-most, most), self.marks.rubric(self.pile)
        if not (item and self.text):
            raise UserError("An item needs a comment, for the student to read.")
        old = self.marks.current("", self.pile, item)
        start = 0 if points > 0 else most
        if rubric and (rubric[0].item != item or rubric[1:]):
            start = (old if old.points is not None else rubric[0]).start or 0
        return [old.but(points=points, comment=self.text, start=start)]

    def _delete(self) -> list[Entry]:
        return [self._item().but(points=None)]

    def _count(self) -> list[Entry]:
        """Count down from the maximum, or up from zero."""
        start = self.marks.maxima[self.pile] * self.action.on
        return [item.but(start=start) for item in self.marks.rubric(self.pile)]

    def _for_all(self, entry: Entry) -> list[Entry]:
        return [
            entry.but(student=student, work=self.desk.answer(student, self.pile).stamp)
            for student in self.students
        ]

    def _settled(self, entry: Entry, is_settled: bool) -> list[Entry]:
        record = self.desk.book.records[entry.student]
        tags = map(record.tag, self.desk.concerns(entry.student)) if is_settled else ()
        return [entry.but(looked=" ".join(tags), work=record.stamp)]

    def _item(self) -> Entry:
        item = self.marks.current("", self.pile, self.action.item)
        if item.points is None:
            raise UserError("That item has been deleted.")
        return item

    def _number(self, least: float, most: float) -> float:
        points = number(self.action.points.strip())
        if points is None or not least <= points <= most:
            raise UserError(f"Not saved: type a number from {rounded(least)} to {rounded(most)}.")
        return round(points, 6)


def _standing(desk: Desk, entries: list[Entry]) -> list[Entry]:
    return [desk.book.marks.current(entry.student, entry.part, entry.item) for entry in entries]


def _undone(desk: Desk, step: Step | None) -> list[Entry]:
    if step is None:
        raise UserError("There is nothing to undo.")
    marks = desk.book.marks
    is_known = all(each.part in desk.piles for each in step.before + step.after)
    now = [entry.says for entry in _standing(desk, step.after)]
    if not is_known or now != [marks.priced(entry).says for entry in step.after]:
        raise UserError("That was not undone, since it has been changed again elsewhere.")
    return step.before
