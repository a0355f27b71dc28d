"""The fixtures of a course's tests. A plugin says what stands behind each for the test at hand."""

from collections.abc import Generator
from typing import Any

import pytest

from grader.checking.proxy import Link, Proxy

LINKS = pytest.StashKey[dict[str, Link]]()


def pytest_configure(config: pytest.Config) -> None:
    config.addinivalue_line("markers", "points(n): what the test is worth")
    config.stash[LINKS] = {}


@pytest.hookimpl(wrapper=True)
def pytest_fixture_setup(fixturedef: Any, request: Any) -> Generator[None, Any, Any]:
    """Note any failure, such as a call that is stopped. pytest notes only an `Exception`, and can
    never use the fixture again otherwise.
    """
    try:
        return (yield)
    except BaseException as error:
        fixturedef.cached_result = None, fixturedef.cache_key(request), (error, error.__traceback__)
        raise


@pytest.fixture(scope="session")
def student(pytestconfig: pytest.Config) -> Proxy:
    """The functions and variables under test."""
    return Proxy(lambda: pytestconfig.stash[LINKS]["student"])


@pytest.fixture(scope="session")
def reference(pytestconfig: pytest.Config) -> Proxy:
    """The reference's functions and variables."""
    return Proxy(lambda: pytestconfig.stash[LINKS]["reference"])
