"""The output folder. A run may die at any instant, and the next one must be able to finish."""

import fcntl
import json
import os
import re
import unicodedata
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import TypeVar

from pydantic import BaseModel, RootModel, ValidationError
from pydantic_core import to_json

from grader.errors import UserError
from grader.gradebook.fingerprint import digest
from grader.result import Cell, Points, Result
from grader.sheets import key
from grader.submissions.platforms import PLATFORMS
from grader.submissions.submission import Receipt

LEDGER, RECORD = "gradebook.json", "submission.json"
GRADED_FILES = ("result.json", "work.html", "work.py", "answers.json")

Model = TypeVar("Model", bound=BaseModel)
Answers = RootModel[dict[str, list[Cell]]]  # `answers.json`: the cells to mark, by question


class DecidedFor(BaseModel):
    """The work that a student had handed in when the staff last edited their marks."""

    rows: str  # a digest
    work: str  # a `Record.identity`


class Ledger(BaseModel):
    """`gradebook.json`: whose folder this is, and the final scores of the last whole run."""

    assignment: str
    title: str = ""
    course: Path = Path()
    decisions: list[Path] = []  # remembered, so that leaving out --decisions loses none
    rules: str = ""  # a digest of the decisions and the late policy
    marks: str = ""  # a digest of those decisions that `grader mark` wrote, which `rules` lacks
    set_aside: str = ""  # a digest of the course's own decisions, which `decisions` replace
    decided_for: dict[str, DecidedFor] | None = None  # None in a folder from release 0.1.0
    decided_for_other_work: list[str] = []
    tests: str = ""  # a digest of the course
    version: str = ""  # a digest of the course and the grader
    exported_to: list[Path] = []  # other folders whose upload has these scores
    finished: bool = False
    scores: dict[str, float | None] = {}
    max_scores: dict[str, Points] = {}
    unmarked: list[str] = []
    absent: list[str] = []  # known to have no submission


class Record(BaseModel):
    """`submission.json`: what a student's files were made from. It is written after them."""

    student: str
    receipt: Receipt
    course: str  # a digest of the course and the grader
    work: str  # a digest of the submission
    contents: str = ""  # a digest of what is in its files, whatever their names
    files: str = ""  # a digest of the GRADED_FILES

    @property
    def identity(self) -> str:
        return self.contents or self.work

    @property
    def stamp(self) -> str:
        """Ties a decision to this work. It starts with a letter, so a spreadsheet keeps it."""
        return f"w{self.identity[:15]}"

    def tag(self, concern: str) -> str:
        """Ties a "looked at, fine" to one concern about this work."""
        return f"c{digest([self.identity, concern])[:9]}"

    def is_work(self, identity: str) -> bool:
        return identity in (self.contents, self.work)


@contextmanager
def locked(out: Path) -> Iterator[None]:
    """Lock the folder. The lock ends with this process, even if its forks live on."""
    with (out / ".lock").open("wb") as lock:
        try:
            fcntl.lockf(lock, fcntl.LOCK_EX | fcntl.LOCK_NB)
        except (BlockingIOError, PermissionError):
            raise UserError(
                f"Another run is using {out}. Wait for it to end, or choose another --out."
            ) from None
        (out / ".partial").unlink(missing_ok=True)
        yield


def claim(out: Path, assignment: str) -> Ledger:
    """The folder's ledger, or a new one, unless the folder holds something else."""
    ledger = load(out / LEDGER, Ledger)
    if ledger is None:
        names = {path.name for path in out.iterdir()}
        if theirs := names & {LEDGER, "students", "grades.csv", "index.html"}:
            raise UserError(
                f"{out / min(theirs)} is damaged or was not written by `grader grade`, and would "
                "be overwritten. Choose another --out."
            )
        if names == {".lock"}:
            out.chmod(0o700)
        return Ledger(assignment=assignment)
    if ledger.assignment != assignment:
        raise UserError(f"{out} holds the results of {ledger.assignment}. Choose another --out.")
    return ledger


def write(out: Path, name: str, content: str | bytes | BaseModel) -> None:
    """Replace a file in one step, if it differs. Only its owner may read it."""
    if isinstance(content, BaseModel):
        # pydantic refuses the lone surrogates that a student can print, and `json` indents slowly.
        line = json.dumps(content.model_dump(mode="json"), ensure_ascii=False)
        content = to_json(json.loads(line.encode("utf-8", "replace")), indent=1) + b"\n"
    if isinstance(content, str):
        content = content.encode("utf-8", "replace")
    path, partial = out / name, out / ".partial"
    if path.is_file() and not path.stat().st_mode & 0o077 and path.read_bytes() == content:
        return
    try:
        path.parent.mkdir(parents=True, exist_ok=True)
        partial.touch(0o600)
        partial.write_bytes(content)
        partial.replace(path)
    except OSError as error:
        raise UserError(
            f"Could not write {path}: {error.strerror}. Finished work is kept: once that is put "
            "right, run the same command again."
        ) from error


def retire_uploads(out: Path, ledger: Ledger) -> list[Path]:
    """Rename what `export` made from this folder, so that no one uploads old grades."""
    names = [(folder, f"{name}.csv") for folder in (out, *ledger.exported_to) for name in PLATFORMS]
    names += [(out, f"{name}-feedback.zip") for name in PLATFORMS]
    uploads = [folder / name for folder, name in names if os.access(folder / name, os.W_OK)]
    ledger.exported_to = []
    return [path.replace(f"{path}.outdated") for path in uploads]


def load(path: Path, model: type[Model]) -> Model | None:
    with suppress(FileNotFoundError, NotADirectoryError, ValidationError):
        return model.model_validate_json(path.read_bytes())
    return None


def save(out: Path, record: Record, result: Result, work_page: str) -> None:
    code = "".join(
        f"# %% {cell.label!a}\n{cell.source}\n\n" for cell in result.cells if cell.is_code
    )
    code = re.sub(r"(\n[ \t]*)(?=[%!][%\w])", r"\1pass  # ", code)  # magics are not Python
    contents: list[str | BaseModel] = [result, work_page, code]
    if answers := {each.name: each.answer.cells for each in result.by_hand if each.answer}:
        contents.append(Answers(answers))
    for name, content in zip(GRADED_FILES, contents):
        write(out, f"students/{record.student}/{name}", content)
    record.files = _files_digest(out / "students" / record.student)
    write(out, f"students/{record.student}/{RECORD}", record)


def saved_records(out: Path) -> dict[str, Record]:
    """The students whose files are whole: not half replaced, lost in a power cut, or edited."""
    found = {}
    for path in out.glob(f"students/*/{RECORD}"):
        record = load(path, Record)
        if record and record.files == _files_digest(out / "students" / record.student):
            found[record.student] = record
    return found


def kept_students(out: Path, records: dict[str, Record], students: list[str]) -> list[str]:
    """Who has a result from an earlier run and is not in this one. They stay in the class."""
    spellings = {key(student): student for student in students}
    for folder in sorted(out.glob("students/*/")):
        student = spellings.get(key(folder.name))
        if student is None and folder.name not in records:
            raise UserError(
                f"{folder} is unfinished or was edited. Grade that submission again, or delete "
                "the folder."
            )
        if student and student != unicodedata.normalize("NFC", folder.name):
            raise UserError(
                f"{student!r} and the earlier {folder} would be one student. Rename the "
                "submission, or delete that folder."
            )
    return sorted(records.keys() - set(students))


def saved_result(out: Path, student: str) -> Result:
    return Result.model_validate_json((out / "students" / student / "result.json").read_bytes())


def _files_digest(folder: Path) -> str:
    return digest(
        (folder / name).read_bytes() for name in GRADED_FILES if (folder / name).is_file()
    )
