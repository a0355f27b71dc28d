"""The ways in which a request can end without a reply."""

import enum


class Stop(enum.Enum):
    """Code goes by the name. The words are for the student."""

    TOO_SLOW = "it ran out of time or memory"
    CRASHED = "it crashed or ended Python"
    GARBLED = "it sent the grader something that is not a reply"
    TOO_LARGE = "its result is over the limit of {} MB"
    OVER_LIMIT = "it went over the limit of {}"
    UNSENDABLE = "its result cannot be compared: {}"
    LOST = "it needs an object that is gone"
    NOT_RUN = "the notebook could not be run to its end"


class Stopped(BaseException):
    """The student's code gave no answer. A test's `pytest.raises(Exception)` must not catch it."""

    def __init__(self, reason: Stop, detail: object = "") -> None:
        super().__init__(reason.value.format(detail))
        self.reason = reason
