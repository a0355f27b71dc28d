"""Keeping the assignment's data files beside the notebook, as the grader will have them."""

import base64
import itertools
from pathlib import Path


def restore_data(data: dict[str, str]) -> None:
    """Write each file that is missing or changed. A changed one is kept under another name."""
    for name, encoded in data.items():
        path, content = Path(name), base64.b64decode(encoded)
        if path.is_file() and path.read_bytes() == content:
            continue
        if path.exists():
            names = (path.with_stem(f"{path.stem}-changed-{n}") for n in itertools.count(1))
            kept = next(other for other in names if not other.exists())
            path.rename(kept)
            print(f"Note: {name} had been changed, so it was restored. Yours is now {kept}.")
        path.write_bytes(content)
