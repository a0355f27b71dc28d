"""Why a test failed, as `result.json` and the handout's check both hold it."""

from dataclasses import dataclass, field
from typing import Literal


@dataclass
class Frame:
    """A line of the student's code on the way to an exception."""

    where: str
    line: int
    code: str


@dataclass
class Value:
    """A value as Python writes it and, if the course describes it, as the course does."""

    text: str
    described: str | None = None
    mark: tuple[int, int] | None = None  # the slice of `text` that first differs from the other


@dataclass
class Failure:
    kind: Literal["wrong", "raised", "stopped", "missing"]
    message: str = ""  # the exception, the limit, what was found, or the assert's own message
    # For code to go by: a built-in exception such as "NameError", a `Stop` such as "TOO_SLOW",
    # or, for what is missing, "Absent" or "OtherArguments".
    reason: str = ""
    call: str | None = None
    returned: Value | None = None
    compared: Value | None = None  # what the test made of `returned`, where that differs
    expected: Value | None = None
    trace: list[Frame] = field(default_factory=list)  # outermost first
    undefined: str = ""  # the name that the student's code lacks, if that is the trouble
    skipped: Frame | None = None  # the statement that was skipped, if this failure comes from one
    why_skipped: str = ""
    cause: Literal["answer", "rule"] = "answer"  # a rule is a limit, or a package that is forbidden
