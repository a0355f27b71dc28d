#!/usr/bin/env bash
# Installs the grader with a Python of its own: Gradescope's harness needs the image's python3.
set -euo pipefail
root=${AUTOGRADER_ROOT:-/autograder}
cd "$root/source"
umask 022

python3 -m pip install --quiet --no-cache-dir --target "$root/runtime/uv" uv
uv=$root/runtime/uv/bin/uv
export UV_PYTHON_INSTALL_DIR=$root/runtime/python UV_NO_CACHE=1
# As new as the Python of the JupyterLite site, so that what runs there runs here.
"$uv" venv --python "${AUTOGRADER_PYTHON:-3.14}" "$root/runtime/venv"
"$uv" pip install --python "$root/runtime/venv" --compile-bytecode --requirement requirements.txt
