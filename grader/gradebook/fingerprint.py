"""Digests of all that a result depends on, so that nothing is graded twice."""

import hashlib
import sys
from collections.abc import Iterable
from importlib import metadata
from pathlib import Path

import grader
from grader.course.config import Assignment
from grader.course.files import all_files, files_under


def digest(parts: Iterable[str | bytes]) -> str:
    """One hash of all the parts. `["ab", "c"]` and `["a", "bc"]` give different hashes."""
    whole = hashlib.sha256()
    for part in parts:
        content = part.encode(errors="backslashreplace") if isinstance(part, str) else part
        whole.update(hashlib.sha256(content).digest())
    return whole.hexdigest()


def tests_digest(assignment: Assignment) -> str:
    """Changes with the course, but not with its place on disk, the deadline or the grader."""
    settings = assignment.model_dump_json(exclude={"root", "due", "late"}, exclude_defaults=True)
    return digest([settings, _files_digest(all_files(assignment))])


def course_digest(assignment: Assignment) -> str:
    """Changes with the course, and also with the grader and what it runs on."""
    parts = [tests_digest(assignment), str(sys.version_info[:2])]
    for package in ("bpe-grader", "hypothesis", "pytest", *assignment.packages):
        parts += [installed.version for installed in metadata.distributions(name=package)][:1]
    engine = Path(grader.__file__).parent
    return digest([*parts, _files_digest(files_under(engine, engine))])


def _files_digest(files: dict[str, bytes]) -> str:
    return digest([*files, *files.values()])
