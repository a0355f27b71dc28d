"""Which of a student's files holds their work."""

import ast
import re
import sys
import warnings
from collections import defaultdict
from contextlib import suppress
from dataclasses import dataclass, field
from itertools import product
from pathlib import PurePosixPath

from grader.answers.scripts import MARK
from grader.answers.search import Stub
from grader.answers.statements import body_fingerprint, defined_name, split
from grader.course.config import Assignment
from grader.course.files import public_files, stub_paths
from grader.errors import Unreadable
from grader.result import Cell
from grader.submissions.files import Files, is_code
from grader.submissions.notebook import read_cells
from grader.system.timer import TimeUp, cpu_limit

PARSE_SECONDS = 10  # of CPU time, for comparing one student's files
MAX_FAULTS_SHOWN = 3
_IMPORT = re.compile(r"^[ \t]*(?:from|import) +(\w+)", re.MULTILINE)


@dataclass
class Work:
    """What gets run for one student."""

    file: str
    folder: str
    cells: list[Cell]
    notes: list[str] = field(default_factory=list)
    concerns: list[str] = field(default_factory=list)

    def neighbours(self, files: Files) -> Files:
        """What its code may import or read, by paths relative to its folder."""
        return {
            str(path.relative_to(self.folder)): content
            for name, content in files.items()
            if (path := PurePosixPath(name)).is_relative_to(self.folder) and not _is_notebook(name)
        }


def choose_work(
    files: Files, assignment: Assignment, stubs: dict[str, Stub], chosen: str | None = None
) -> Work:
    """The candidate that answers most of the assignment. Raises `Unreadable` if there is none."""
    candidates, damaged = [], []
    groups = _candidates(files, assignment)
    if chosen:
        groups = [next((group for group in groups if chosen in group), [chosen])]
    for paths in groups:
        try:
            candidates.append(_with_scripts_marked(_read(paths, files, assignment), stubs))
        except Unreadable as error:
            damaged.append(str(error))
    del damaged[MAX_FAULTS_SHOWN:]
    if not candidates:
        found = ", ".join(sorted(files)[:5]) or "nothing"
        raise Unreadable(" ".join(damaged) or f"Found {found}, but no notebook or .py file.")
    if len(candidates) == 1 and not damaged:
        return candidates[0]

    answers = _answers(candidates, stubs)
    # On a tie, prefer a notebook to a script, then the file that is in the fewest folders.
    best, *others = sorted(
        candidates,
        key=lambda work: (
            -len(answers[work.file]),
            not _is_notebook(work.file),
            work.file.count("/"),
        ),
    )
    mine = answers[best.file]
    if damaged and not mine:  # the work is in the damaged file, so this is not a zero
        raise Unreadable(" ".join(damaged))
    if any(answers[other.file] or _is_notebook(other.file) for other in others):
        best.notes.append(f"Graded {best.file}: of the files submitted, it has the most answers.")
    if damaged:
        best.notes += damaged
        best.concerns.append(f"Graded {best.file}, but another file could not be read.")
    for other in others:
        theirs = answers[other.file]
        if theirs.keys() - mine.keys() or (len(theirs) == len(mine) and theirs != mine):
            best.concerns.append(f"Toss-up: graded {best.file}, but {other.file} has answers too.")
            break
    return best


def without_the_course(files: Files, assignment: Assignment) -> Files:
    """A submission without the course's own code, such as the solutions and stubs in a fork.

    A folder that holds `course.toml` or a stub is a copy of the course. Code in such a copy is
    dropped if the course has the same bytes at the same path.
    """
    markers = ["/course.toml", *(f"/{stub}" for stub in stub_paths(assignment))]
    if not any(f"/{name}".endswith(tuple(markers)) for name in files):
        return files
    # A released course may be the student's own repository, so there only its listed files count.
    is_whole = assignment.source and assignment.notebooks.has_solution
    released = None if is_whole or assignment.solutions.is_dir() else public_files(assignment)

    def is_unchanged(name: str, path_in_course: str) -> bool:
        if released is not None:
            return released.get(path_in_course) == files[name]
        original = assignment.root / path_in_course
        return "/" in name and original.is_file() and original.read_bytes() == files[name]

    copies = {  # each as a prefix of paths: "" or "fork/"
        name.removesuffix(marker[1:])
        for name, marker in product(files, markers)
        if f"/{name}".endswith(marker)
    }
    unchanged = {
        name
        for name, copy in product(filter(is_code, files), copies)
        if name.startswith(copy) and is_unchanged(name, name.removeprefix(copy))
    }
    return {name: content for name, content in files.items() if name not in unchanged}


def _candidates(files: Files, assignment: Assignment) -> list[list[str]]:
    """Each file that may be code, except that a folder's exercise modules count as one."""
    order = {f"{exercise.lower()}.py": rank for rank, exercise in enumerate(assignment.outline)}
    singles, folders = [], defaultdict(list)
    for name in sorted(
        files, key=lambda name: (order.get(PurePosixPath(name).name.lower(), -1), name)
    ):
        path = PurePosixPath(name)
        if path.name.lower() in order:
            folders[path.parent].append(name)
        elif is_code(name) and (path.name != "__init__.py" or files[name].strip()):
            singles.append([name])
    # Mail programs and browsers add `.txt` and `.json`, and people drop the ending altogether.
    signs = [b'"cell_type"', *(f"def {name}(".encode() for name in assignment.exercise_of)]
    others = (name for name in sorted(files) if not name.lower().endswith(".md"))
    texts = (name for name in others if b"\0" not in files[name])  # a .tar has the signs too
    renamed = ([name] for name in texts if any(sign in files[name] for sign in signs))
    return [*singles, *folders.values()] or list(renamed)


def _read(names: list[str], files: Files, assignment: Assignment) -> Work:
    folder = PurePosixPath(names[0]).parent
    modules = {f"{exercise.lower()}.py": exercise for exercise in assignment.outline}
    seen = set(names)

    def cells_of(name: str, module: str) -> list[Cell]:
        """A file's cells, after those of the student's own modules that it imports."""
        cells, imported = read_cells(PurePosixPath(name).name, files[name]), []
        for cell in cells:
            cell.module = module
        code = "\n".join(cell.source for cell in cells if cell.is_code)
        for other in _IMPORT.findall(code) if len(files) > 1 and "%%writefile" not in code else ():
            path = str(folder / f"{other}.py")
            if path in files and path not in seen and other not in sys.stdlib_module_names:
                seen.add(path)
                with suppress(Unreadable, RecursionError):  # then the import will fail, and say so
                    imported += cells_of(path, other)
        return imported + cells

    cells = []
    for name in names:
        cells += cells_of(name, modules.get(PurePosixPath(name).name.lower(), "__main__"))
    return Work(", ".join(names), str(folder), cells)


def _with_scripts_marked(work: Work, stubs: dict[str, Stub]) -> Work:
    """A script's file needs no mark if it is named after its exercise, or nothing else is asked."""
    for name, stub in stubs.items():
        is_only = len(stubs) == 1 and not any(MARK.search(cell.source) for cell in work.cells)
        for cell in work.cells if stub.kind == "script" and not _is_notebook(work.file) else ():
            is_named = cell.module == stub.exercise or (is_only and cell is work.cells[-1])
            if is_named and not MARK.search(cell.source):
                cell.source += f"\n# script: {name}\n"
    return work


def _is_notebook(name: str) -> bool:
    return name.lower().endswith(".ipynb")


def _answers(candidates: list[Work], stubs: dict[str, Stub]) -> dict[str, dict[str, str]]:
    """For each candidate, the names that differ from their stubs, with a fingerprint of each."""
    answers: dict[str, dict[str, str]] = {work.file: {} for work in candidates}
    cells = ((work.file, cell) for work in candidates for cell in work.cells if cell.is_code)
    # These are the student's bytes, and they may be made to be slow or deep to parse.
    with suppress(TimeUp), cpu_limit(PARSE_SECONDS), warnings.catch_warnings(action="ignore"):
        for file, cell in cells:
            with suppress(RecursionError, MemoryError):
                for node in split(cell.source):
                    if isinstance(node, ast.stmt) and (name := defined_name(node) or "") in stubs:
                        body = body_fingerprint(node)
                        if body != stubs[name].body_fingerprint:
                            answers[file][name] = body
    return answers
