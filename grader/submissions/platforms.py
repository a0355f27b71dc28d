"""The learning platforms: how each names the files in a download, and lays out its gradebook."""

import re
from dataclasses import dataclass


@dataclass(frozen=True)
class Platform:
    """One row of `PLATFORMS`. Columns are named in lower case."""

    title: str
    # A name in its download. The groups that it may have are the fields of `authors.Upload`.
    upload: re.Pattern[str]
    source: str  # what its gradebook must hold, and where to get it
    # A report's name in the zip of feedback, from the learner's id and their `Receipt`.
    report: str
    ids: tuple[str, ...]  # the columns that identify a learner, the main one first
    # An assignment's column. None for a worksheet, which holds one assignment and goes back whole.
    column: re.Pattern[str] | None = None
    others: tuple[str, ...] = ()  # the columns that an upload keeps beside `ids`
    # A submission is a learner's if these agree.
    by_id: bool = True
    by_name: bool = False
    extra_credit: bool = True  # it takes a grade above the maximum


def _pattern(*parts: str) -> re.Pattern[str]:
    return re.compile("".join(parts), re.DOTALL)


# A name that fits several rows is read by the first.
PLATFORMS = {
    "moodle": Platform(
        title="Moodle",
        # Ann Lee_21_assignsubmission_file/hw.py, or Ann Lee_21_assignsubmission_file_hw.py
        upload=_pattern(
            r"(?P<name>[^_]*)_(?P<user>[0-9]+)_assignsubmission_(?P<kind>[a-z]+)_?(?P<original>.*)"
        ),
        source="its columns. In Moodle's assignment, use Download grading worksheet",
        report="Participant_{learner}_assignsubmission_file/report.html",
        ids=("identifier", "id number", "username"),
        by_name=True,  # a group's folder has the group's id, which may also be some participant's
        extra_credit=False,
    ),
    "blackboard": Platform(
        title="Blackboard",
        # HW 1_alee_attempt_2027-03-01-22-53-56_hw.py, and a receipt that ends ...-56.txt
        upload=_pattern(
            r"(?P<user>.+?_.+?)_attempt_(?P<date>\d{4}-\d\d-\d\d)-(?P<hour>\d\d)-(?P<minute>\d\d)",
            r"-(?P<second>\d\d)(?:\.txt|_(?P<original>.+))",
        ),
        source="Username, in English. In Blackboard's gradebook, use Download",
        report="{learner}.html",
        ids=("username", "student id"),
        column=_pattern(
            r"(?i)(?P<title>.*) \[Total Pts: (?P<max>[\d.,]+)(?: Score)?\] \|(?P<id>\d+)"
        ),
        others=("last name", "first name"),
    ),
    "brightspace": Platform(
        title="Brightspace",
        # 1024-77 - Ann Lee - Mar 1, 2027 953 PM - hw.py, or a folder without the last part
        upload=_pattern(
            r"(?P<attempt>(?P<user>\d+)-(?P<assignment>\d+) - (?P<name>.+?) ?- ",
            r"(?P<date>[^-]{0,24}\d{4}(?:-\d\d-\d\d)?),? (?P<hour>\d\d?)[:_]?(?P<minute>\d\d)",
            r"(?:\s?(?P<half>[AaPp]\.?[Mm]\.?))?)(?: - (?P<original>.+))?",
        ),
        source="OrgDefinedId or Username. In Brightspace, use Grades > Enter Grades > Export",
        report="{attempt} - report.html",
        ids=("orgdefinedid", "username", "email"),
        column=_pattern(
            r"(?i)(?P<title>.*) Points Grade(?: <Numeric MaxPoints:(?P<max>[\d.,]+).*>)?"
        ),
        others=("last name", "first name", "end-of-line indicator"),
        by_id=False,  # the number in its download is in no gradebook
        by_name=True,
    ),
    "canvas": Platform(
        title="Canvas",
        # leeann_LATE_1024_9001_hw.py. The name is in lower case, and a group's may end in _1.
        upload=_pattern(
            r"(?:(?:LATE_)?anon_(?=[A-Za-z0-9]{5}_\d+_)(?P<anonymous>[A-Za-z0-9]+)",
            r"|(?P<name>[^.A-Z\s]*?)(?P<group>_\d\d?)?(?P<late>_LATE|_late)?_(?P<user>[1-9]\d*))",
            r"_(?:(?P<file>[1-9][0-9]*)_(?P<original>.+)|(?:text|link)\.html)",
        ),
        source="Student, ID and Section, in that order. In Canvas, use Grades > Export",
        # Canvas goes by the numbers alone, and a digit in a name could misdirect it.
        report="report_{learner}_{canvas_file}_report.html",
        ids=("id", "sis user id", "sis login id", "integration id"),
        column=_pattern(r"(?P<title>.*) \((?P<id>\d+)\)"),
        others=("student", "lastname", "firstname", "root account", "section"),
    ),
}
