"""A repository on GitHub: when it was pushed to, and its files at one commit."""

import base64
import json
import logging
import os
import re
import subprocess
import tempfile
from contextlib import suppress
from datetime import datetime, timedelta
from functools import cached_property
from http.client import HTTPException
from pathlib import Path
from time import sleep, time
from typing import Any, NamedTuple
from urllib.error import HTTPError
from urllib.parse import urlencode
from urllib.request import Request, urlopen

from grader.submissions.files import MAX_ZIP_BYTES

API_SECONDS, FETCH_SECONDS = 30, 300
TRIES = 3
LIMITED_SECONDS = 60  # what GitHub asks for after a rate limit, where it names no time
MAX_WAIT_SECONDS = 3600  # its hourly limit is over by then
SET_UP = timedelta(minutes=1)  # Classroom 50 adds its own files to a new repository as the student


class Missing(OSError):
    """GitHub has no such thing, or none that the token may see."""


class Push(NamedTuple):
    """A change to a branch, at the time that GitHub saw it. A commit's own dates can be set."""

    time: datetime
    commit: str
    author: str  # the account that pushed, in lower case; "" if GitHub does not say


def names_in(organization: str, token: str) -> list[str]:
    """The full names of its repositories."""
    return [about["full_name"] for about in _pages(_api(f"orgs/{organization}/repos"), token)]


class Repository:
    """Each method raises OSError if GitHub does not deliver."""

    def __init__(self, full_name: str, token: str) -> None:
        self.name, self.token, self.url = full_name, token, _api(f"repos/{full_name}")
        about, _ = _get(self.url, token)
        self.branch, self.clone_url = about["default_branch"], about["clone_url"]
        self.starts_as_copy = bool(about.get("template_repository") or about.get("fork"))

    def writers(self) -> set[str]:
        """The accounts that may push to it, by themselves or in a team."""
        people = _pages(f"{self.url}/collaborators", self.token)
        return {person["login"].lower() for person in people if person["permissions"]["push"]}

    @cached_property
    def pushes(self) -> list[Push]:
        """The pushes and merges to the default branch, newest first, after any starter code."""
        events = _pages(
            f"{self.url}/activity", self.token, ref=f"refs/heads/{self.branch}", direction="desc"
        )
        pushes = [
            Push(
                datetime.fromisoformat(event["timestamp"]),
                event["after"],
                (event.get("actor") or {}).get("login", "").lower(),
            )
            for event in events
            if event["activity_type"] != "branch_deletion"
        ]
        if not pushes:
            raise OSError(f"GitHub has no record of a push to {self.branch}")
        if self.starts_as_copy and events[-1]["activity_type"] == "branch_creation":
            return [push for push in pushes if push.time > pushes[-1].time + SET_UP]
        return pushes

    def zipped(self, commit: str) -> bytes:
        """The files at `commit`. Nothing is checked out, so no link or huge tree meets the disk."""
        with tempfile.TemporaryDirectory() as folder:
            self._git(folder, "init", "--bare")
            fetch = ("fetch", "--depth=1", "--", self.clone_url, commit)
            try:
                self._git(folder, *fetch)
            except OSError:  # git does not say whether a failure will last
                self._git(folder, *fetch)
            # These outrank the student's .gitattributes, which could drop or rewrite files.
            attributes = Path(folder, "info", "attributes")
            attributes.parent.mkdir(exist_ok=True)
            attributes.write_bytes(b"* -export-ignore -export-subst -filter -text\n")
            archive = ["git", "--git-dir", folder, "archive", "--format=zip", "-0", "FETCH_HEAD"]
            with subprocess.Popen(archive, stdout=subprocess.PIPE) as process:
                assert process.stdout
                # One byte over the limit is enough for the grader to say that it is too large.
                content = process.stdout.read(MAX_ZIP_BYTES + 1)
            if process.returncode and len(content) <= MAX_ZIP_BYTES:
                raise OSError(f"git could not read commit {commit}")
        return content

    def _git(self, folder: str, *arguments: str) -> None:
        login = base64.b64encode(f"x-access-token:{self.token}".encode()).decode()
        environment = os.environ | {
            "GIT_TERMINAL_PROMPT": "0",
            "GIT_CONFIG_COUNT": "1",  # so that the token is neither saved nor on a command line
            "GIT_CONFIG_KEY_0": "http.extraHeader",
            "GIT_CONFIG_VALUE_0": f"Authorization: Basic {login}",
        }
        command = ["git", "--git-dir", folder, *arguments]
        try:
            ended = subprocess.run(
                command, env=environment, capture_output=True, timeout=FETCH_SECONDS
            )
        except subprocess.TimeoutExpired as error:
            raise OSError(f"git took over {FETCH_SECONDS} seconds") from error
        if ended.returncode:
            raise OSError(ended.stderr.decode(errors="replace").strip())


def _api(path: str) -> str:
    return f"{os.environ.get('GITHUB_API_URL', 'https://api.github.com')}/{path}"


def _pages(address: str, token: str, **query: str) -> list[Any]:
    items: list[Any] = []
    url: str | None = f"{address}?{urlencode(query | {'per_page': '100'})}"
    while url:
        page, url = _get(url, token)
        items += page
    return items


def _get(url: str, token: str, tries: int = TRIES) -> tuple[Any, str | None]:
    """A page of the API's answer, and the address of the next."""
    headers = {"Authorization": f"Bearer {token}", "Accept": "application/vnd.github+json"}
    wait: float | None = 2 ** (TRIES - tries)
    try:
        with urlopen(Request(url, headers=headers), timeout=API_SECONDS) as response:
            following = re.search(r'<([^>]+)>; rel="next"', response.headers.get("Link", ""))
            return json.load(response), following[1] if following else None
    except HTTPError as error:
        reason = error.reason
        with error, suppress(OSError, HTTPException, ValueError, LookupError):
            reason = json.load(error)["message"]
        failure = (Missing if error.code == 404 else OSError)(f"HTTP {error.code}: {reason}")
        wait = _seconds_asked(error, reason) or (wait if error.code >= 500 else None)
    except (OSError, HTTPException, ValueError) as error:
        failure = OSError(str(error))
    if tries == 1 or wait is None or wait > MAX_WAIT_SECONDS:
        raise failure
    logging.getLogger(__name__).warning("Trying GitHub again in %.0f s.", wait)
    sleep(wait)
    return _get(url, token, tries - 1)


def _seconds_asked(error: HTTPError, reason: str) -> float | None:
    """How long GitHub asks a client to wait, if it does."""
    if (asked := error.headers.get("Retry-After", "")).isdecimal():
        return max(int(asked), 1)
    if error.headers.get("X-RateLimit-Remaining") == "0":
        return max(int(error.headers.get("X-RateLimit-Reset", 0)) - time(), 1)
    return LIMITED_SECONDS if error.code == 429 or "rate limit" in reason else None
