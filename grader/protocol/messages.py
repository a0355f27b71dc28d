"""Every message between the judge and a kernel. docs/architecture.md shows them in use."""

from typing import Any, NamedTuple

Place = tuple[int, int, int]  # a statement's cell, line and column; line 0 is the cell's parsing
Trace = list[Any]  # the file, line number and code of each of the student's frames


# Starting a kernel


KERNEL_THREADS = 2  # its own and the call server's, beside the student's


class Warm(NamedTuple):
    """The warm parent is ready to fork kernels."""

    missing: str  # what this machine lacks to confine kernels, as a key of `probe.FIXES`, or ""
    has_own_users: bool  # whether each kernel gets a user id
    has_landlock: bool


class ForkKernel(NamedTuple):
    home: str
    user: Any  # its user id, or None for the judge's
    limits: dict[str, Any]


class Forked(NamedTuple):
    """The first message of a new kernel or call server."""

    pid: int


# Running the notebook


class RunNotebook(NamedTuple):
    cells: list[tuple[str, str, str]]  # label, module, source
    stubs: dict[str, Any]  # the fields of each `Stub`
    seconds: float  # the course's `top_level_seconds`
    definitions_only: bool
    avoid: dict[Place, float]  # what ended or stalled an earlier kernel, and the time that it took
    pauses: list[int]  # the cells before which a notebook's tests are run
    keeps_outputs: bool
    answers: list[int]  # the cells that are marked by hand


DRAWING = 0, 1  # the line and column of the step that draws a cell's outputs


class Paused(NamedTuple):
    """The kernel answers calls here, until the judge sends `RUN_CELL` or `SKIP_CELL`."""

    cell: int
    has_workers: bool  # whether a thread or a process is running


RUN_CELL, SKIP_CELL = b"r", b"s"
IN_A_FORK, IN_PLACE = b".", b"="  # sent with a socket: where the calls on it should run


class Starting(NamedTuple):
    place: Place
    seconds: float  # how long the kernel will let the statement run


class Skipped(NamedTuple):
    place: Place
    exception: str  # the built-in type of what the statement raised, or ""
    reason: str  # for the student
    undefined: str = ""  # the name, for a NameError


class Shown(NamedTuple):
    """One of a cell's outputs. No score depends on them, so a kernel may say anything."""

    cell: int
    kind: str
    content: str


class Done(NamedTuple):
    """The whole notebook has run."""

    changed_since_check: list[str]  # the exercises whose variables were given other values later
    has_workers: bool


# Requests to a call server. A `target` is a name that the assignment asks for, or a handle.


class SetUp(NamedTuple):
    """The first request, which has no reply."""

    # The functions to replace with right ones. With each, "Counter" if the student's returns one.
    stand_ins: dict[str, str]
    as_checked: bool = False  # give each variable the value that it had at its exercise's check


class Read(NamedTuple):
    target: Any
    attribute: str = ""  # or else the target itself


class Lineage(Read):
    """Ask what an exception class derives from. The value is as in `Raised.lineage`."""


class Call(NamedTuple):
    target: Any
    arguments: list[Any]
    keywords: dict[str, Any]


class ArgumentsAfter(Call):
    """Make the call, and return its positional arguments as it left them."""


class Watch(Call):
    """Make the call, and return a handle on its result, as a `Watched`."""


class Operate(Call):
    """Apply one of protocol/operations.py, which `target` names, to the arguments."""


class Staged(NamedTuple):
    """A call that needs more of the test than plain data. Its arguments may hold a `Given`."""

    target: Any
    arguments: list[Any]
    keywords: dict[str, Any]
    kind: str  # the name of the call's own class
    patches: dict[str, Any]  # what the test has put in the place of `input`, `stdout` and the like
    folder: str  # the test's tmp_path, or ""
    files: dict[str, Any]  # what is in it
    working_folder: str  # if the test has changed to that folder
    recorded: Any  # None, or for a replay without the test, each `CallBack`'s number and reply


class CallBack(NamedTuple):
    """From the student's code to the test, about something that the test has lent it."""

    number: int
    method: str
    arguments: list[Any]
    keywords: dict[str, Any]


class CallReference(Call):
    """From a stand-in to the judge. The reference's result comes back pickled."""


# Replies


class Returned(NamedTuple):
    value: Any
    type_name: str  # before it became plain data
    effects: str = ""  # a digest of what a staged call printed and wrote


class TestRan(NamedTuple):
    """What a notebook's test did in the kernel. It travels as the value of a `Returned`."""

    seen: list[Any]  # the operands of each check: each packed, or else the name of its type
    step: int  # the last statement that began
    error: bytes  # the `Raised` that ended it, if any
    credit: float  # the cell's value, or -1 if that is no number
    printed: str
    complaints: str  # what it wrote to standard error


class Raised(NamedTuple):
    type_name: str
    built_in: str  # the nearest built-in type among its bases
    message: str
    undefined: str  # the name, for a NameError
    trace: Trace
    # Those of its classes that the assignment asks for, bases first, each with its built-in base.
    lineage: tuple[tuple[str, str], ...] = ()
    number: int = 0  # of a handle on it, if it has a lineage


class Absent(NamedTuple):
    """Nothing has that name."""

    others: list[str]  # the headings of what the student did define: one may be misnamed


class OtherArguments(NamedTuple):
    heading: str  # such as "decode(ids)"


class Unsendable(NamedTuple):
    reason: str


class Exhausted(NamedTuple):
    """A call, or the statement that started last, ran out of time or memory."""

    trace: Trace


# Explaining a failure, in a call server that is thrown away afterwards


class Inspect(NamedTuple):
    """Start on the answers with these names. The reply is an empty `Edits`."""

    names: list[str]


class Observe(NamedTuple):
    """Answer another request, and watch the student's code meanwhile."""

    request: bytes
    edit: int  # the index in `Edits` of the one to make first, or -1
    most_steps: int
    with_rows: bool


class Observed(NamedTuple):
    reply: bytes
    steps: int  # how many lines ran
    lines: list[tuple[str, int]]  # which, by cell and number
    rows: list[tuple[str, int, str]]  # the same in order, with the variables that each changed


class ListEdits(NamedTuple):
    """What can be edited in the code that has been observed."""


class Edits(NamedTuple):
    edits: list[tuple[str, int, str]]  # the cell, the line, and the kind of fault that it repairs


class Describe(NamedTuple):
    """Name the mistake that an edit repairs or, for -1, that the last observed call shows."""

    edit: int


class Slip(NamedTuple):
    """A mistake that is not the course's own. Both fields are empty if there is none to name."""

    name: str
    hint: str


Request = Read | Call
Reply = Returned | Raised | Absent | OtherArguments | Unsendable | Exhausted
MESSAGES: list[Any] = [kind for kind in globals().values() if hasattr(kind, "_fields")]
