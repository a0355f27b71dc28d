"""The files of a new course, made from notebooks that were written for nbgrader or Otter."""

import importlib.metadata
import re
import sys
from pathlib import Path
from typing import Any

import tomli_w

from grader.course.notebooks.reading import Source, read_source
from grader.errors import UserError

_PROVIDED = {"IPython", "otter", "tqdm", "mpl_toolkits", "pylab", *sys.stdlib_module_names}
_PACKAGES = {
    "sklearn": "scikit-learn",
    "skimage": "scikit-image",
    "PIL": "pillow",
    "yaml": "pyyaml",
}
_OTHER_MARKER = re.compile(
    r"(?m)^[^#\n]*\.(\w+_delimeter) *= *(?!.*(BEGIN|END) (SOLUTION|HIDDEN TESTS|MARK SCHEME))\S"
)


def adopt(path: Path) -> tuple[dict[str, bytes], dict[str, Any]]:
    """A course's files, and its assignments' tables. `path` may be a whole nbgrader course."""
    path = path.resolve()
    for config in (folder / "nbgrader_config.py" for folder in (path, *path.parents[:3])):
        if config.is_file() and (found := _OTHER_MARKER.search(config.read_text(errors="replace"))):
            raise UserError(
                f"{config} sets {found[1]}, so a release could keep solutions or hidden tests. "
                "Use nbgrader's usual markers in the notebooks, and remove that line."
            )
    top = path / "source" if (path / "source").is_dir() else path
    is_course = top != path or not any(top.glob("[!.]*.ipynb"))
    folders = sorted({file.parent for file in top.glob("[!.]*/[!.]*.ipynb")}) if is_course else []
    files: dict[str, bytes] = {}
    tables: dict[str, Any] = {}
    faults = []
    for each in folders or [top]:
        name = re.sub(r"[^\w-]+", "-", each.name if each.is_dir() else each.stem).strip("-")
        try:
            if name in tables or not name:
                raise UserError(f"{each} needs a name of its own. Rename it.")
            source = read_source(each)
        except UserError as error:
            faults.append(str(error))
            continue
        files |= {f"source/{name}/{file}": data for file, data in source.all_files().items()}
        packages = _packages(source)
        tables[name] = {"source": f"source/{name}", "feedback": "hints", "packages": packages}
    if faults:
        raise UserError("\n".join(faults))
    return files | {"course.toml": tomli_w.dumps({"assignments": tables}).encode()}, tables


def _packages(source: Source) -> list[str]:
    """The distributions behind the notebooks' imports."""
    own = {name.partition("/")[0].removesuffix(".py") for name in source.data + source.private_data}
    modules = {name.partition(".")[0] for name in source.imports()} - own - _PROVIDED - {""}
    installed = importlib.metadata.packages_distributions()
    return sorted({installed.get(name, [_PACKAGES.get(name, name)])[0] for name in modules})
