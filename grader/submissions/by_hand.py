"""Finding a student's answers to the questions that are marked by hand."""

import base64
import hashlib
import mimetypes
import re
from collections import Counter
from itertools import takewhile
from urllib.parse import quote

from grader.course.config import Assignment
from grader.course.notebooks.records import Question, SourceNotebook
from grader.protocol.display import NOTE, PICTURES
from grader.result import Answer, Cell, ExerciseResult, Output
from grader.submissions.files import Files
from grader.submissions.places import bare, places_in
from grader.submissions.work import Work

_SCRIPT_CELL = re.compile(r"(?m)^# %%(.*)\n?")
_ADDRESS = re.compile(r"\b0x[0-9a-f]{6,}")  # as in `<Line2D at 0x7f3a91c0>`
NAME_CELLS, FEW_WORDS = 3, 12  # so short a text, so near the top, is the student's name
REWORDED = 0.7  # the share of their words that two versions of a text have in common
MOST_COMPARED = 500


class HandMarked:
    """An assignment's questions for marking. Unless answers are `wanted`, they are only listed."""

    def __init__(self, assignment: Assignment, wanted: bool) -> None:
        self._assignment, self._wanted = assignment, wanted
        self._handouts: dict[str, SourceNotebook] = {}
        if assignment.by_hand and (wanted or assignment.source):
            from grader.course.lesson import handouts  # slow to import

            self._handouts = handouts(assignment)

    def labels(self, work: Work, notebook: str = "") -> set[str] | None:
        """The cells whose outputs matter most, or None if no outputs need be kept."""
        if not (self._wanted and self._questions(notebook)):
            return None
        search = _Search(work.cells, self._handout(notebook))
        return {search.cells[index].label for found in search.placed.values() for index in found}

    def results(
        self, work: Work, files: Files, outputs: dict[str, list[Output]], notebook: str = ""
    ) -> list[ExerciseResult]:
        """An exercise with no score for each question. Gives the work's cells their `outputs`."""
        answers = {}
        if self._wanted and self._questions(notebook):
            for cell in work.cells:
                cell.outputs = outputs.get(cell.label, [])
                if not cell.is_code:
                    cell.pictures = cell.pictures | _pictures_in(cell, work.neighbours(files))
            answers = _Search(work.cells, self._handout(notebook)).answers()
        return [
            ExerciseResult(
                name=name,
                title=self._assignment.outline[name].title,
                by_hand=True,
                score=None,
                max_score=self._assignment.by_hand[name],
                answer=answers.get(name),
            )
            for name in self._questions(notebook)
        ]

    def _handout(self, notebook: str) -> SourceNotebook:
        return self._handouts[notebook or f"{self._assignment.name}.ipynb"]

    def _questions(self, notebook: str) -> list[str]:
        if not (notebook and self._handouts):
            return list(self._assignment.by_hand)
        return [each.name for each in self._handout(notebook).questions if each.by_hand is not None]


class _Search:
    """An answer is what the student wrote at its place: in its cell, or in cells next to it."""

    def __init__(self, cells: list[Cell], notebook: SourceNotebook) -> None:
        self.cells = [piece for cell in cells for piece in _pieces(cell)]
        self.handout = notebook.handout.cells
        given = {bare(cell.source) for cell in self.handout} | {""}
        is_given = (cell.is_given or bare(cell.source) in given for cell in self.cells)
        self.own = [index for index, was_given in enumerate(is_given) if not was_given]
        # A copied cell takes its mark along, perhaps to another question.
        copies = Counter(mark for cell in self.cells for mark in cell.marks)
        sure = [
            cell if all(copies[mark] == 1 for mark in cell.marks) else Cell(label="", source="")
            for cell in self.cells
        ]
        self.places = places_in(sure, notebook)
        self.asked = {each.name: each for each in notebook.questions if each.by_hand is not None}
        self._place_reworded_cells()
        self.placed = {name: self._at_its_place(each) for name, each in self.asked.items()}

    def _place_reworded_cells(self) -> None:
        """A question that was reworded or renumbered still says where its answer starts."""
        spans = {index for each in self.asked.values() for index in _span(each)}
        taken = set(self.places.values())
        free = [at for at, cell in enumerate(self.cells) if at not in taken and not cell.is_code]
        words = {at: set(bare(self.cells[at].source).split()) for at in free[:MOST_COMPARED]}
        for index, cell in enumerate(self.handout):
            if words and cell.cell_type != "code" and index not in self.places.keys() | spans:
                given = set(bare(cell.source).split())
                shares = {
                    at: len(own & given) / (len(own | given) or 1) for at, own in words.items()
                }
                if shares[best := max(shares, key=shares.__getitem__)] >= REWORDED:
                    self.places[index] = best
                    del words[best]

    def _at_its_place(self, question: Question) -> list[int]:
        span = _span(question)
        others = {place for index, place in self.places.items() if index not in span}
        above = max((index for index in self.places if index < span.start), default=None)
        starts = [0 if above is None else self.places[above] + 1]
        starts += [self.places[index] for index in span if index in self.places]
        runs = (range(start, len(self.cells)) for start in starts)
        return sorted({at for run in runs for at in takewhile(lambda at: at not in others, run)})

    def answers(self) -> dict[str, Answer]:
        own, claimed = set(self.own), {index for found in self.placed.values() for index in found}
        answers = {}
        for name, question in self.asked.items():
            # A cell that was handed out may draw what the student's code has worked out.
            found = [at for at in self.placed[name] if at in own or _has_drawn(self.cells[at])]
            likely = [index for index in self.own if self._may_answer(index, question)]
            if not self.places:  # this is not the handout, so the answer may be anywhere
                found = likely or found
            elsewhere = [index for index in likely if index not in claimed]
            answer = answers[name] = self._answer(found or elsewhere)
            answer.is_misplaced = bool(elsewhere and question.span and not found)
            # "See the end" is not the same answer from two students whose ends differ.
            if elsewhere and sum(len(cell.source.split()) for cell in answer.cells) <= FEW_WORDS:
                others = [_words(self.cells[index]) for index in elsewhere]
                answer.likeness = _digest(answer.likeness, others)
        return answers

    def _may_answer(self, index: int, question: Question) -> bool:
        """Whether the marker should see this cell before calling the answer blank."""
        cell = self.cells[index]
        if not question.span:  # a task may be about any of the work
            return True
        if not cell.is_code:
            is_short = len(cell.source.split()) <= FEW_WORDS
            return not (self.places and index < NAME_CELLS and is_short)
        is_comment = all(line.lstrip()[:1] in "#" for line in cell.source.splitlines())
        wants_code = self.handout[question.cell].cell_type == "code"
        return is_comment or (wants_code and _has_drawn(cell))

    def _answer(self, found: list[int]) -> Answer:
        cells = [self.cells[index].model_copy() for index in found]
        last_piece = {cell.label: cell for cell in cells if cell.is_code}
        for cell in cells:
            cell.outputs = cell.outputs if last_piece.get(cell.label) is cell else []
        written = [(_words(cell), cell.pictures) for cell in cells]
        shown = [_ADDRESS.sub("", output.content) for cell in cells for output in cell.outputs]
        # Outputs may differ from run to run, so a mark is tied to the code that makes them.
        last = max((index for index in found if self.cells[index].is_code), default=-1)
        code = [_words(self.cells[at]) for at in self.own if at < last and self.cells[at].is_code]
        return Answer(
            stamp=_digest(written, code),
            likeness=_digest(written, shown) if cells else "blank",
            cells=cells,
        )


def _span(question: Question) -> range:
    return range(question.cell + 1 - question.span, question.cell + 1)


def _pieces(cell: Cell) -> list[Cell]:
    """A `.py` file that has `# %%` lines is several cells. Each has all of the file's outputs."""
    if not cell.label.lower().endswith(".py"):
        return [cell]
    top, *parts = _SCRIPT_CELL.split(cell.source)
    pieces = [cell.model_copy(update={"source": top})]
    for heading, source in zip(parts[::2], parts[1::2]):
        is_code = "[markdown]" not in heading
        source = source if is_code else re.sub(r"(?m)^# ?", "", source)
        pieces.append(cell.model_copy(update={"source": source.strip("\n"), "is_code": is_code}))
    return pieces


def _pictures_in(cell: Cell, files: Files) -> dict[str, Output]:
    """The picture files that were handed in beside the notebook, and that this text shows."""
    found = {}
    for name, content in files.items():
        kind = mimetypes.guess_type(name)[0]
        if kind in PICTURES and (name in cell.source or quote(name) in cell.source):
            found[name] = Output(kind=kind, content=base64.b64encode(content).decode())
    return found


def _has_drawn(cell: Cell) -> bool:
    return any(output.kind not in ("text/plain", NOTE) for output in cell.outputs)


def _words(cell: Cell) -> list[str]:
    """What matters of its text: not the spacing of prose, nor spaces at the end of code."""
    lines = (line.rstrip() for line in cell.source.splitlines() if line.strip())
    return list(lines) if cell.is_code else bare(cell.source).split()


def _digest(*parts: object) -> str:
    """It starts with a letter, so that a spreadsheet leaves it as it is."""
    return "w" + hashlib.sha256(ascii(parts).encode()).hexdigest()[:15]
