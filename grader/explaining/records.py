"""What an explanation says, as `result.json` and the handout's check both hold it."""

from dataclasses import dataclass, field


@dataclass
class Suspect:
    """A line of the student's code where the fault may be."""

    cell: str
    line: int
    code: str


@dataclass
class Excerpt:
    """The code around a suspect, and what to look for there."""

    first_line: int
    lines: list[str]
    advice: str


@dataclass
class Step:
    """A line that ran, and the variables that it changed."""

    line: int
    code: str
    changes: str  # "i = 1; merged = [9]"


@dataclass
class Clues:
    """What can be said of a failure without a catalogue of mistakes."""

    excerpts: list[Excerpt] = field(default_factory=list)  # one for each suspect
    pattern: str = ""
    traced_call: str = ""
    steps: list[Step] = field(default_factory=list)
    more_steps: bool = False
