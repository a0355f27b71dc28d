"""A static site that runs the handout in the student's browser."""

import hashlib
import importlib.util
import json
import shutil
import subprocess
import sys
import tempfile
from html import escape
from pathlib import Path
from urllib.parse import quote

from grader.course.config import Assignment
from grader.course.files import files_under
from grader.errors import UserError
from grader.release.bundle import write_release
from grader.release.notebook import handout

_KERNEL = Path(sys.prefix, "share/jupyter/labextensions/@jupyterlite/pyodide-kernel-extension")
_KERNEL_NEEDS = ["micropip", "ipython", "jedi"]
_FILES = Path(__file__).parent / "site_files"
_RESTORE = {"command": "course:restore", "rank": 6}  # page.js has it; beside Download
_SETTINGS = {
    "@jupyterlab/docmanager-extension:plugin": {"autosaveInterval": 1},
    # Draw every cell, so that the browser's own search finds it.
    "@jupyterlab/notebook-extension:tracker": {
        "windowingMode": "none",
        "autoStartDefaultKernel": True,  # a copy from Jupyter or Colab names another kernel
    },
    "@jupyterlab/mainmenu-extension:plugin": {
        "menus": [{"id": "jp-mainmenu-file", "items": [_RESTORE]}]
    },
    "@jupyterlab/apputils-extension:notification": {"fetchNews": "false"},
}
_FRONT_PAGE = """\
<!doctype html>
<html lang="en">
<meta charset="utf-8">
<title>Opening the notebook</title>
<meta http-equiv="refresh" content="0; url={url}">
<script id="jupyter-config-data" type="application/json" data-jupyter-lite-root=".">{{}}</script>
<a href="{url}">Open the notebook</a>
</html>
"""
_ADDITIONS = """\
<link rel="stylesheet" href="../course/page.css">
<script type="module" src="../course/page.js" data-handout="{name}"></script>
</head>"""


def build(assignment: Assignment, out: Path, cdn: bool = False) -> str:
    """Write the site into `out`. It holds its own Python, unless that is to come from the CDN."""
    if not all(map(importlib.util.find_spec, ["jupyterlite_pyodide_kernel", "jupyter_server"])):
        raise UserError(
            "Building a site needs the `jupyterlite` extra. In the grader's checkout, run: "
            f"{sys.executable} -m pip install -e '.[jupyterlite]'"
        )
    name = f"{assignment.name}.ipynb"
    notebook = json.loads(handout(assignment))
    notebook["metadata"]["kernelspec"]["name"] = "python"  # or the site asks which kernel to use
    with tempfile.TemporaryDirectory() as folder:
        lite = Path(folder)
        (lite / "files").mkdir()
        (lite / "files" / name).write_text(json.dumps(notebook, indent=1), encoding="utf-8")
        (lite / "overrides.json").write_text(json.dumps(_SETTINGS), encoding="utf-8")
        if not cdn:
            _add_python(lite)
        # The kernel is the only extension, whatever others are installed here.
        options = ["--ignore-sys-prefix", f"--LiteBuildConfig.federated_extensions={_KERNEL}"]
        options += ["--apps=lab", "--no-sourcemaps", "--no-unused-shared-packages"]
        _run([sys.executable, "-m", "jupyterlite_core", "build", *options], lite)
        site = files_under(lite / "_output", lite / "_output")
    site["index.html"] = _FRONT_PAGE.format(url=f"lab/index.html?path={quote(name)}").encode()
    _add_own_files(site, name, cdn)
    write_release(site, out)
    (out / ".nojekyll").touch()  # or GitHub Pages leaves out files that start with "_"
    return (
        f"Wrote a site to {out}. Publish that folder, or try it with: "
        f"python3 -m http.server --bind 127.0.0.1 --directory {out}"
    )


def _add_own_files(site: dict[str, bytes], name: str, cdn: bool) -> None:
    """Have the page load our script and styles, and the kernel load Pyodide through ours."""
    from jupyterlite_pyodide_kernel.constants import PYODIDE_CDN_URL

    site |= {f"course/{file}": content for file, content in files_under(_FILES, _FILES).items()}
    additions = _ADDITIONS.format(name=escape(name)).encode()
    site["lab/index.html"] = site["lab/index.html"].replace(b"</head>", additions)
    pyodide = f"{PYODIDE_CDN_URL if cdn else '../static/pyodide'}/pyodide.mjs"
    config = json.loads(site["jupyter-lite.json"])
    options = config["jupyter-config-data"]
    options["exposeAppInBrowser"] = True
    kernel = options["litePluginSettings"]["@jupyterlite/pyodide-kernel-extension:kernel"]
    kernel["pyodideUrl"] = f"./course/python.js?pyodide={quote(pyodide, safe='')}"
    site["jupyter-lite.json"] = json.dumps(config).encode()


def _add_python(lite: Path) -> None:
    """Pyodide from npm, and the wheels that its kernel starts with from PyPI."""
    from jupyterlite_pyodide_kernel.constants import PYODIDE_CDN_URL, PYODIDE_VERSION

    if not (npm := shutil.which("npm")):
        raise UserError(
            "Putting Python into the site needs npm. Install Node.js, or pass --cdn to have "
            "students' browsers fetch Python from Pyodide's CDN."
        )
    _run([npm, "install", "--prefix=npm", "--ignore-scripts", f"pyodide@{PYODIDE_VERSION}"], lite)
    pyodide = shutil.copytree(lite / "npm/node_modules/pyodide", lite / "static/pyodide")

    lock = json.loads((pyodide / "pyodide-lock.json").read_bytes())
    packages, needed = lock["packages"], list(_KERNEL_NEEDS)
    for name in needed:  # grows as it goes
        needed += {other.replace("_", "-") for other in packages[name]["depends"]} - set(needed)
    pins = [f"{name}=={packages[name]['version']}" for name in needed]
    download = [sys.executable, "-m", "pip", "download", "--no-deps", "--only-binary=:all:"]
    download += [f"--python-version={lock['info']['python']}", "--platform=any"]
    _run([*download, f"--dest={pyodide}", *pins], lite)
    _run([*download, "--dest=pypi", "comm"], lite)
    for package in packages.values():
        if (wheel := pyodide / package["file_name"]).is_file():
            package["sha256"] = hashlib.sha256(wheel.read_bytes()).hexdigest()
        else:  # NumPy and the like are fetched if a student imports them
            package["file_name"] = f"{PYODIDE_CDN_URL}/{package['file_name']}"
    (pyodide / "pyodide-lock.json").write_text(json.dumps(lock), encoding="utf-8")


def _run(command: list[str], folder: Path) -> None:
    done = subprocess.run(
        command, cwd=folder, capture_output=True, encoding="utf-8", errors="replace"
    )
    if done.returncode:
        said = "\n".join((done.stderr or done.stdout).splitlines()[-12:])
        raise UserError(f"The site was not built, because `{' '.join(command)}` failed:\n{said}")
