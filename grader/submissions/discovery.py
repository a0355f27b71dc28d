"""From the paths on the command line to the students in them. Every entry is accounted for."""

from collections.abc import Sequence
from contextlib import ExitStack, nullcontext, suppress
from dataclasses import dataclass, field
from pathlib import Path

from grader.course.config import Assignment
from grader.errors import Unreadable, UserError
from grader.sheets import key
from grader.submissions import nbgrader, records
from grader.submissions.authors import COPY_NUMBER, Upload, submissions_from, uploads_in
from grader.submissions.entries import Entry, on_disk
from grader.submissions.layout import is_paperwork, names_no_student, open_class
from grader.submissions.platforms import PLATFORMS
from grader.submissions.submission import Submission, as_id, by_name


@dataclass
class Found:
    """What some paths hold."""

    submissions: list[Submission] = field(default_factory=list)
    absent: list[str] = field(default_factory=list)  # known to have no submission
    unused: list[str] = field(default_factory=list)  # each as "its name: why"


def discover(
    paths: Sequence[Path], assignment: Assignment, open_zips: ExitStack, read_as: str | None = None
) -> Found:
    """The submissions, by id. `read_as` is "student", "class" or a platform, if that is known."""
    found, loose = Found(), []
    try:
        for path in paths:
            # Among several paths, as from submissions/*, a link may be a student's own.
            entry, group = on_disk(path, follow_link=len(paths) == 1), None
            if read_as != "student":
                if tree := nbgrader.collected(entry, assignment):
                    _add_tree(found, entry, tree)
                    continue
                # One damaged zip among several is a student's, who is then unreadable.
                with suppress(Unreadable) if len(paths) > 1 else nullcontext():
                    group = open_class(path, entry, assignment, read_as, open_zips)
            if group is None:
                loose.append(entry)
                continue
            name, inside = group
            strays = [] if read_as else [one for one in inside if names_no_student(one, assignment)]
            found.unused += [f"{child.name}: it names no student" for child in strays]
            inside = [child for child in inside if child not in strays]
            _add(found, path.parent / name, inside, assignment, read_as)
        _add(found, Path(), loose, assignment, read_as)
    except Unreadable as error:
        raise UserError(f"{error} Download or copy it again.") from error
    found.submissions.sort(key=lambda submission: key(submission.student))
    for one, other in zip(found.submissions, found.submissions[1:]):
        if key(one.student) == key(other.student):
            raise UserError(
                f"{one.origin} and {other.origin} would both be the student {one.student!r}. "
                "Rename or remove one. If each path is one student's work, give --as student."
            )
    if not found.submissions:
        where = ", ".join(map(str, paths))
        raise UserError("\n".join([f"There are no submissions in {where}.", *found.unused[:5]]))
    return found


def _add_tree(found: Found, entry: Entry, tree: list[Submission]) -> None:
    """Add nbgrader's submissions. Its other students have work for other assignments only."""
    found.submissions += tree
    present = {submission.student for submission in tree}
    for child in entry.children():
        if not child.scan:
            found.unused.append(f"{child.name}: it is not a student's folder")
        elif (student := as_id(child.name)) not in present:
            found.absent.append(student)


def _add(
    found: Found, folder: Path, entries: list[Entry], assignment: Assignment, read_as: str | None
) -> None:
    """Add the students among `entries`: as a platform names them, or else by their own names."""
    uploads = uploads_in(entries, read_as)
    uploaded = {upload.entry.name for upload in uploads}
    rest = [entry for entry in entries if entry.name not in uploaded]
    papers = {entry.name.lower(): entry for entry in rest if is_paperwork(entry)}
    plain = [by_name(entry) for entry in rest if entry.name.lower() not in papers]
    if not read_as:
        _require_true_canvas(uploads, len(plain), assignment)
    elif read_as in PLATFORMS and entries and not uploads:
        raise UserError(f"No file is named as in a download from {read_as}. Leave out --as.")
    scores = papers.get(records.CLASSROOM50_RECORD)
    prefix = records.classroom50_prefix(folder, scores, [clone.student for clone in plain])
    for clone in plain:
        clone.student = clone.student.removeprefix(prefix) or clone.student
    submissions, unused = submissions_from(uploads, assignment.due)
    submissions += plain
    if record := papers.pop(records.COLLECTORS_RECORD, None):
        found.absent += records.apply_record(folder, record, submissions, assignment.due)
    for submission in submissions:
        submission.origin = str(folder / submission.origin)
    found.submissions += submissions
    found.unused += unused + [f"{paper.name}: it holds no work" for paper in papers.values()]


def _require_true_canvas(uploads: list[Upload], others: int, assignment: Assignment) -> None:
    """Refuse names such as hw_1_20231234_alice.py, which Canvas or a student may have chosen.

    They are doubtful if most students' names are not like them, or if they make a whole download
    of differently named works into one student.
    """
    canvas = [upload for upload in uploads if upload.platform == "canvas"]
    users = {upload.user or upload.anonymous for upload in canvas}
    works = {
        name
        for upload in canvas
        if (name := COPY_NUMBER.sub("", upload.original)).endswith((".ipynb", ".py", ".zip"))
        and not names_no_student(Entry(name), assignment)
    }
    endings = {name.rpartition(".")[2] for name in works}
    if canvas and (others > len(users) or (len(users) == 1 and len(works) > len(endings))):
        raise UserError(
            f"{canvas[0].entry.name} may be from the Canvas user {canvas[0].user}, or its name may "
            "be a student's own. Give --as canvas, or --as class if each file is a student."
        )
