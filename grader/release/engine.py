"""The engine as a wheel, which a release carries because no package index has it."""

import base64
import hashlib
import importlib.metadata
from pathlib import Path

import grader
from grader.course.files import files_under
from grader.release.bundle import zipped
from grader.submissions.files import Files

PYTEST_PLUGIN = "pytest_bpe_grader.py"  # pyproject.toml installs it outside the package
# The engine rests on their internals, so a new version must not arrive in the middle of a term.
# With the author's Hypothesis, the seed also gives the examples that were verified.
PINNED = ("hypothesis", "ipython", "nbclient", "pytest")


def engine_files(folder: str, packages: list[str]) -> Files:
    """A wheel of the running engine in `folder`, and a requirements.txt that installs it."""
    installed = importlib.metadata.distribution("bpe-grader")
    stem = f"bpe_grader-{installed.version}"
    fields = [
        f"{field}: {value}\n"
        for field in ("Name", "Version", "License-Expression", "Requires-Python", "Requires-Dist")
        for value in installed.metadata.get_all(field, [])
        if "extra ==" not in value
    ]
    package = Path(grader.__file__).parent
    files = files_under(package.parent, package)
    files[PYTEST_PLUGIN] = Path(str(installed.locate_file(PYTEST_PLUGIN))).read_bytes()
    for name, text in {
        "METADATA": "Metadata-Version: 2.4\n" + "".join(fields),
        "WHEEL": "Wheel-Version: 1.0\nRoot-Is-Purelib: true\nTag: py3-none-any\n",
        "entry_points.txt": installed.read_text("entry_points.txt") or "",
        "licenses/LICENSE": installed.read_text("licenses/LICENSE") or "",
    }.items():
        files[f"{stem}.dist-info/{name}"] = text.encode()
    record = f"{stem}.dist-info/RECORD"
    rows = [f"{name},sha256={_digest(data)},{len(data)}\n" for name, data in files.items()]
    files[record] = "".join([*rows, f"{record},,\n"]).encode()

    wheel = f"{folder}/{stem}-py3-none-any.whl"
    pins = [f"{name}=={importlib.metadata.version(name)}" for name in PINNED]
    requirements = "".join(f"{line}\n" for line in [f"./{wheel}", *pins, *packages])
    return {wheel: zipped(files), "requirements.txt": requirements.encode()}


def _digest(content: bytes) -> str:
    return base64.urlsafe_b64encode(hashlib.sha256(content).digest()).decode().rstrip("=")
