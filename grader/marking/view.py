"""What the page shows of one paper."""

from typing import Any

from grader.marking.actions import Action, shown_entry
from grader.marking.desk import LOOK, Desk
from grader.reports.pages import render
from grader.result import rounded
from grader.submissions.notebook import cell_of


def view(desk: Desk, action: Action) -> dict[str, Any]:
    """The parts of the page, by their ids, and the values of its fields."""
    todo = {
        name: [paper for paper in pile if not all(desk.is_done(name, each) for each in pile[paper])]
        for name, pile in desk.piles.items()
    }
    pile = action.pile if action.pile in desk.piles else None
    if pile is None:
        pile = next((name for name in todo if todo[name]), next(iter(todo)))
    papers = list(desk.piles[pile])
    paper = _moved(papers, todo[pile], action.paper, action.go)
    context: dict[str, Any] = {"desk": desk, "todo": todo, "pile": pile, "paper": paper}
    context |= {"is_look": pile == LOOK, "names": action.names, "students": []}
    fields = {"points": "", "comment": ""}
    if paper:
        students, entry = desk.piles[pile][paper], shown_entry(desk, pile, paper)
        context |= {"students": students, "entry": entry, "number": papers.index(paper) + 1}
        context["doubt"] = pile != LOOK and _doubt(desk, pile, paper)
        points = entry.score if pile == LOOK else entry.points
        fields = {
            "points": "" if points is None else str(rounded(points)),
            "comment": entry.comment,
        }
    parts = ["piles", "state", "rubric"]
    is_new = action.do in ("show", "undo") or (pile, paper) != (action.pile, action.paper)
    if is_new or pile == LOOK:
        parts.append("paper")
    if pile != action.pile or action.do == "undo" or not action.paper or action.whole:
        parts.append("question")
        asked = desk.questions.get(pile)
        context["text"] = list(map(cell_of, asked.text)) if asked else []
        context["model_answer"] = list(map(cell_of, asked.model_answer)) if asked else []
    html = {part: render("marking/parts.html", part=part, **context) for part in parts}
    return {"pile": pile, "paper": paper, "piles": list(desk.piles), "html": html, "fields": fields}


def _doubt(desk: Desk, pile: str, paper: str) -> str:
    """Why the mark that is shown does not count for all of the paper's students, if it does not."""
    marks = [desk.mark(student, pile) for student in desk.piles[pile][paper]]
    waiting = [mark for mark in marks if mark.points is None]
    if waiting and len(waiting) < len(marks):
        return (
            f"This answer is new for {len(waiting)} of these students. The others have this mark."
        )
    return next((mark.trouble for mark in marks if mark.trouble), "")


def _moved(papers: list[str], todo: list[str], paper: str, go: str) -> str:
    """The paper to show. The next unmarked one may be before this one; with none, it stays."""
    if paper not in papers:
        parts = [each for each in papers if paper and each.startswith(paper)]  # it has been split
        return next(iter(parts + todo + papers), "")
    if go == "unmarked":
        return next((each for each in todo if each > paper), next(iter(todo), paper))
    step = {"next": 1, "previous": -1}.get(go, 0)
    return papers[(papers.index(paper) + step) % len(papers)]
