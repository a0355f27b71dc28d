"""Finding a smaller input on which a property fails. It changes no verdict."""

from functools import partial

from grader.checking.proxy import Link
from grader.checking.records import Failure
from grader.judge.collection import Test
from grader.judge.suite import Suite


def shrink(suite: Suite, test: Test, link: Link, failure: Failure) -> Failure:
    """The failure with the shortest call that Hypothesis finds, or else `failure` itself."""
    smallest = failure

    def consider(error: Exception) -> None:
        nonlocal smallest
        found = suite.explain(error, link)
        if found.call and len(found.call) <= len(smallest.call or ""):
            smallest = found

    for case in test.cases:
        recorded = suite.properties.get(case.nodeid)
        if recorded and recorded in suite.to_shrink.get(link, ()):
            search = partial(recorded.shrink, on_failure=consider)
            if suite.run_case(test, case, link, search):  # the code has state, or it hung
                return failure
    return smallest
