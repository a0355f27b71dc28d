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


def course_digest(assignment: Assignment) -> str:
    """Changes with the course or the grader, but not with their place on disk or the deadline."""
    parts: list[str | bytes] = [assignment.model_dump_json(exclude={"root", "due", "late"})]
    parts.append(str(sys.version_info[:2]))
    for package in ("bpe-grader", "hypothesis", "pytest", *assignment.packages):
        parts += [installed.version for installed in metadata.distributions(name=package)][:1]
    engine = Path(grader.__file__).parent
    for name, content in [*files_under(engine, engine).items(), *all_files(assignment).items()]:
        parts += [name, content]
    return digest(parts)
