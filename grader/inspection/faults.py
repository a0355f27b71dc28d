"""The kind of fault that each kind of edit repairs. The student is told this, and not the edit."""

from typing import NamedTuple

CONDITION = "Check the condition."
BY_ONE = "Something here may be off by one."
OPERATION = "Check the operation, and the order of its parts."
NAME = "Check that each name is the one that you mean."
TYPE = "Check what type of value this gives."
PLACE = "Check whether this should run here, and its indentation."
SLICE = "Check which items the slice takes."
RESULT = "A result may get lost here."


class Fault(NamedTuple):
    advice: str  # shown with the marked line
    name: str = ""  # given only if the edit says what the mistake was
    hint: str = ""  # `{}` stands for the code that the edit changes, and `{line}` for its line


BOUNDARY = Fault(
    CONDITION,
    "boundary_case",
    "{} decides wrongly when its two sides are equal. Work that one case through by hand.",
)
OPPOSITE_TEST = Fault(
    CONDITION,
    "opposite_condition",
    "{} is the wrong way round. Say in words when it holds, and when its branch should run.",
)
AND_OR = Fault(
    CONDITION,
    "and_or_mixed_up",
    "{} joins its parts wrongly. Should all of them have to hold, or is one enough?",
)
WRONG_COMPARISON = Fault(
    CONDITION,
    "wrong_comparison",
    "{} compares the right two things, but with the wrong sign. Say in words when it should hold.",
)
NEEDLESS_PART = Fault(
    CONDITION,
    "needless_part",
    "{} tests one thing too many, and that part decides some cases wrongly.",
)
NEEDLESS_TEST = Fault(
    CONDITION,
    "needless_condition",
    "The condition {} keeps code from running in cases that need it too.",
)
NEEDLESS_BRANCH = Fault(
    CONDITION,
    "needless_special_case",
    "You treat the case {} apart and get it wrong. The rest of your code would get it right.",
)
OFF_BY_ONE = Fault(
    BY_ONE,
    "off_by_one",
    "In {line}, {} is off by one. Follow its first and its last use by hand, on a small input.",
)
OPPOSITE = Fault(
    OPERATION,
    "opposite_function",
    "{} is easily mixed up with its counterpart, and here you need the other of the two.",
)
WRONG_OPERATOR = Fault(
    OPERATION, "wrong_operator", "{} has the right parts, but the wrong operator."
)
SWAPPED = Fault(OPERATION, "parts_swapped", "{} has the right parts, but in the wrong order.")
BACKWARDS = Fault(
    OPERATION,
    "wrong_direction",
    "You go through {} from the wrong end, and here the order decides the result.",
)
OVERWRITES = Fault(
    OPERATION,
    "overwrites",
    "{} replaces the value so far, so only the last one survives. It should build on that value.",
)
ACCUMULATES = Fault(
    OPERATION,
    "piles_up",
    "{} builds on the value so far, where that value should be replaced.",
)
STRAY_CALL = Fault(
    "Check whether each call here is needed.",
    "needless_call",
    "The call {} changes a value that was already right. Compare it before and after the call.",
)
OTHER_END = Fault(
    SLICE,
    "slice_from_wrong_end",
    "{} takes the wrong part. Before the colon comes where to start, and after it where to stop.",
)
STRAY_BOUND = Fault(
    SLICE,
    "slice_leaves_out",
    "The slice {} leaves out items that are needed, or takes them in the wrong order.",
)
WRONG_VARIABLE = Fault(
    NAME,
    "wrong_variable",
    "In {line}, you use {} where another of your variables belongs. Say what each of them holds.",
)
FROM_OUTSIDE = Fault(
    NAME,
    "variable_from_outside",
    "In {line}, {} comes from outside your function, so it is the same whatever the function is "
    "given. One of the function's own variables belongs there.",
)
FIXED_INDEX = Fault(
    NAME,
    "fixed_position",
    "In {line}, the index {} always reads the same position. It has to move along with your loop.",
)
KEYS_ONLY = Fault(
    TYPE,
    "loop_over_keys",
    "A loop over the dict {} gives only its keys, and you need each key together with its value.",
)
STRAY_LINE = Fault(
    PLACE,
    "harmful_statement",
    "{} spoils what the rest of your code gets right. Ask what it is there for.",
)
TOO_DEEP = Fault(
    PLACE,
    "indented_too_far",
    "{} is indented too far: it is in the loop or branch above it, and belongs after that.",
)
TOO_SHALLOW = Fault(
    PLACE,
    "indented_too_little",
    "{} is indented too little: it is after the loop or branch above it, and belongs in that.",
)
WRONG_JUMP = Fault(
    PLACE,
    "break_or_continue",
    "{} is the wrong jump: `break` ends the whole loop, and `continue` only this turn of it.",
)
DISCARDED = Fault(
    RESULT,
    "result_discarded",
    "{} returns a new value and leaves the old one as it is, but you do not keep what it returns.",
)
NO_RETURN = Fault(
    RESULT,
    "missing_return",
    "Your function works out the right result, but can reach its end without returning it.",
)
