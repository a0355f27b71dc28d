"""Which line of a gradebook is each submission's?"""

import re
from collections import defaultdict
from itertools import takewhile
from pathlib import Path

from grader.errors import UserError
from grader.gradebook.lms import Gradebook, Learner
from grader.sheets import key, read_sheet
from grader.submissions.platforms import PLATFORMS, Platform
from grader.submissions.submission import Receipt

Roster = dict[str, list[str]]  # the `key` of a submission's id -> its authors' ids in the LMS

ROSTER_STUDENT = ("github username", "student", "github", "username", "file", "filename")
ROSTER_ID = ("lms id", "id", "identifier", "canvas id", "moodle id")


def read_roster(path: Path) -> tuple[Roster, list[str]]:
    """The roster, and a line on each row that lacks one of its two ids."""
    sheet = read_sheet(
        path,
        lambda cells: all(set(cells) & set(names) for names in (ROSTER_STUDENT, ROSTER_ID)),
        "the columns student (a GitHub username or a file's name) and id (the LMS's)",
    )
    roster, unused = defaultdict(list), []
    for row in sheet.rows:
        student = re.sub(r"^@|\.(ipynb|py|zip)$", "", key(row.get(*ROSTER_STUDENT)))
        if student and row.get(*ROSTER_ID):
            roster[student].append(row.get(*ROSTER_ID).removeprefix("#"))
        else:
            unused.append(f"{row.place}: it lacks a student or an id")
    return dict(roster), unused


def match(
    book: Gradebook, receipts: dict[str, Receipt], roster: Roster
) -> tuple[dict[str, str], list[str]]:
    """A map from a learner's id to their submission's, and the submissions that match nobody."""
    known: dict[str, list[Learner]] = defaultdict(list)
    for learner in book.learners:
        for alias in set(map(key, filter(None, [learner.id, *learner.aliases]))):
            known[alias].append(learner)
    # GitHub Classroom calls every clone <assignment>-<username>.
    columns = zip(*(student.split("-")[:-1] for student in receipts))
    shared = takewhile(lambda words: len(words) > 1 and len(set(words)) == 1, columns)
    prefix = "".join(f"{words[0]}-" for words in shared)
    matched: dict[str, str] = {}
    unmatched = []
    for student, receipt in receipts.items():
        listed = roster.get(key(student)) or roster.get(key(student.removeprefix(prefix)))
        for alias in listed or [student]:
            found = known.get(key(alias), [])
            if receipt.platform and not listed:
                among = found if book.platform.by_id else book.learners
                found = [row for row in among if _is_author(row, student, receipt, book.platform)]
            if len(found) == 1:  # Brightspace lets two accounts have one id
                found = [row for row in known[key(found[0].id)] if row.id == found[0].id]
            if len(found) > 1:
                raise UserError(
                    f"{alias!r} could be {found[0].name!r} or {found[1].name!r}. In a --roster, "
                    f"give {student!r} an id that only one of them has, such as a login."
                )
            if not found:
                unmatched.append(f"{student} {f'as {alias}' if listed else receipt.name}".strip())
            elif matched.setdefault(found[0].id, student) != student:
                raise UserError(
                    f"{matched[found[0].id]!r} and {student!r} are both {found[0].name!r} in the "
                    "gradebook. Correct the roster, or remove one submission and its results."
                )
    return matched, unmatched


def _is_author(learner: Learner, student: str, receipt: Receipt, platform: Platform) -> bool:
    """Whether a submission that came from an LMS is this learner's."""
    if PLATFORMS.get(receipt.platform or "") is not platform:
        return False
    if not platform.by_id:  # "Lee, Ann" equals "Ann Lee"
        words = [sorted(re.findall(r"[^\W_]+", key(name))) for name in (learner.name, receipt.name)]
        return words[0] == words[1]
    same_id = key(learner.id) == key(student)
    return same_id and (not platform.by_name or _has_name(learner, receipt.name))


def _has_name(learner: Learner, name: str) -> bool:
    """Compares sorted letters, so that "Lee, Ann" equals "Ann Lee"."""
    letters = [sorted(filter(str.isalnum, key(text))) for text in (name, *learner.cells)]
    bare_identifier = sorted(filter(str.isalpha, key(learner.aliases[0])))  # blind marking
    in_group_folder = key(name).endswith(f"-{key(learner.name)}")  # before Moodle 4
    return in_group_folder or letters[0] in [*letters[1:], bare_identifier]
