"""The kind of fault that each kind of edit repairs. The student is told this, and not the edit."""

from enum import Enum

CONDITION = "Check the condition."
BY_ONE = "Something here may be off by one."
OPERATION = "Check the operation, and the order of its parts."
NAME = "Check that each name is the one that you mean."
TYPE = "Check what type of value this gives."
PLACE = "Check whether this should run here, and its indentation."
CALL = "Check whether each call here is needed."
SLICE = "Check which items the slice takes."
RESULT = "A result may get lost here."


class Fault(Enum):
    """The advice for the marked line, and the hint. With no hint, the fault is too vague to name.

    In a hint, `{}` stands for the code that the edit changes, and `{line}` for its whole line.
    """

    SOME_CONDITION = CONDITION, ""
    SOME_OPERATION = OPERATION, ""
    SOME_TYPE = TYPE, ""
    BOUNDARY_CASE = (
        CONDITION,
        "{} decides wrongly when its two sides are equal. Work that one case through by hand.",
    )
    OPPOSITE_CONDITION = (
        CONDITION,
        "{} is the wrong way round. Say in words when it holds, and when its branch should run.",
    )
    AND_OR_MIXED_UP = (
        CONDITION,
        "{} joins its parts wrongly. Should all of them have to hold, or is one enough?",
    )
    WRONG_COMPARISON = (
        CONDITION,
        "{} compares the right two things, but with the wrong sign. Say in words when it should "
        "hold.",
    )
    NEEDLESS_PART = (
        CONDITION,
        "{} tests one thing too many, and that part decides some cases wrongly.",
    )
    NEEDLESS_CONDITION = (
        CONDITION,
        "The condition {} keeps code from running in cases that need it too.",
    )
    NEEDLESS_SPECIAL_CASE = (
        CONDITION,
        "You treat the case {} apart and get it wrong. The rest of your code would get it right.",
    )
    OFF_BY_ONE = (
        BY_ONE,
        "In {line}, {} is off by one. Follow its first and its last use by hand, on a small input.",
    )
    OPPOSITE_FUNCTION = (
        OPERATION,
        "{} is easily mixed up with its counterpart, and here you need the other of the two.",
    )
    WRONG_OPERATOR = (OPERATION, "{} has the right parts, but the wrong operator.")
    PARTS_SWAPPED = (OPERATION, "{} has the right parts, but in the wrong order.")
    WRONG_DIRECTION = (
        OPERATION,
        "You go through {} from the wrong end, and here the order decides the result.",
    )
    OVERWRITES = (
        OPERATION,
        "{} replaces the value so far, so only the last one survives. It should build on that "
        "value.",
    )
    PILES_UP = (OPERATION, "{} builds on the value so far, where that value should be replaced.")
    NEEDLESS_CALL = (
        CALL,
        "The call {} changes a value that was already right. Compare it before and after the call.",
    )
    SLICE_FROM_WRONG_END = (
        SLICE,
        "{} takes the wrong part. Before the colon comes where to start, and after it where to "
        "stop.",
    )
    SLICE_LEAVES_OUT = (
        SLICE,
        "The slice {} leaves out items that are needed, or takes them in the wrong order.",
    )
    WRONG_VARIABLE = (
        NAME,
        "In {line}, you use {} where another of your variables belongs. Say what each of them "
        "holds.",
    )
    VARIABLE_FROM_OUTSIDE = (
        NAME,
        "In {line}, {} comes from outside your function, so it is the same whatever the function "
        "is given. One of the function's own variables belongs there.",
    )
    FIXED_POSITION = (
        NAME,
        "In {line}, the index {} always reads the same position. It has to move along with your "
        "loop.",
    )
    LOOP_OVER_KEYS = (
        TYPE,
        "A loop over the dict {} gives only its keys, and you need each key together with its "
        "value.",
    )
    HARMFUL_STATEMENT = (
        PLACE,
        "{} spoils what the rest of your code gets right. Ask what it is there for.",
    )
    INDENTED_TOO_FAR = (
        PLACE,
        "{} is indented too far: it is in the loop or branch above it, and belongs after that.",
    )
    INDENTED_TOO_LITTLE = (
        PLACE,
        "{} is indented too little: it is after the loop or branch above it, and belongs in that.",
    )
    BREAK_OR_CONTINUE = (
        PLACE,
        "{} is the wrong jump: `break` ends the whole loop, and `continue` only this turn of it.",
    )
    RESULT_DISCARDED = (
        RESULT,
        "{} returns a new value and leaves the old one as it is, but you do not keep what it "
        "returns.",
    )
    MISSING_RETURN = (
        RESULT,
        "Your function can reach its end without a return, and then gives None. Every way through "
        "it has to return the result.",
    )
