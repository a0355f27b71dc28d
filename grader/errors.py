"""The ways in which grading can fail. Any other exception is a fault in the grader."""


class UserError(Exception):
    """A bad call, course or file. The message names the place, the cause and the fix."""


class Unreadable(Exception):
    """A submission that cannot be graded. The message gives the cause in words."""


class CannotGrade(Exception):
    """Work that may be right, but that this grader cannot judge. The message gives the fix."""
