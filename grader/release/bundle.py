"""The files that go to a platform: its templates, a zip of them, and writing them out."""

import io
import stat
import zipfile
from pathlib import Path

from grader.errors import UserError
from grader.submissions.files import Files, write_files


def platform_file(name: str) -> bytes:
    """One of the engine's templates, with Unix line endings however it was checked out."""
    return (Path(__file__).parent / "platform_files" / name).read_text(encoding="utf-8").encode()


def zipped(files: Files) -> bytes:
    """A zip that is the same whenever its files are. Scripts in it are executable."""
    buffer = io.BytesIO()
    with zipfile.ZipFile(buffer, "w") as archive:
        for name, content in files.items():
            member = zipfile.ZipInfo(name)
            mode = 0o755 if content.startswith(b"#!") else 0o644
            member.external_attr = (stat.S_IFREG | mode) << 16
            archive.writestr(member, content, zipfile.ZIP_DEFLATED)
    return buffer.getvalue()


def write_release(files: Files, out: Path) -> None:
    """Write into a folder that holds nothing else, since a folder is published as a whole."""
    expected = {name.partition("/")[0] for name in files}
    if strangers := sorted({path.name for path in out.glob("[!.]*")} - expected):
        raise UserError(
            f"{out} holds {strangers[0]}, which is no part of this release. "
            "Give each release a folder of its own with --out."
        )
    write_files(files, out)
