"""The fixtures of a course's tests. A plugin says what stands behind each for the test at hand."""

import pytest

from grader.checking.proxy import Link, Proxy

LINKS = pytest.StashKey[dict[str, Link]]()


def pytest_configure(config: pytest.Config) -> None:
    config.addinivalue_line("markers", "points(n): what the test is worth")
    config.stash[LINKS] = {}


@pytest.fixture(scope="session")
def student(pytestconfig: pytest.Config) -> Proxy:
    """The functions and variables under test."""
    return Proxy(lambda: pytestconfig.stash[LINKS]["student"])


@pytest.fixture(scope="session")
def reference(pytestconfig: pytest.Config) -> Proxy:
    """The reference's functions and variables."""
    return Proxy(lambda: pytestconfig.stash[LINKS]["reference"])
