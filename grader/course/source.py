"""Reading an author's Python files."""

import ast
import importlib.util
from pathlib import Path

from grader.answers.scripts import as_function
from grader.errors import UserError


def parse(path: Path) -> ast.Module:
    """The syntax tree of a file that the course must have. A script becomes a function."""
    try:
        tree = ast.parse(content := path.read_bytes(), path)
    except FileNotFoundError as error:
        raise UserError(f"{path} is missing, and course.toml calls for it. Create it.") from error
    except SyntaxError as error:
        raise UserError(f"{path}, line {error.lineno}: {error.msg}") from error
    if script := as_function(importlib.util.decode_source(content)):
        tree.body[ast.get_docstring(tree) is not None :] = [script]
    return tree


def source_text(path: Path) -> str:
    """An author's Python file, with Unix line ends."""
    parse(path)  # reports a missing or invalid file
    return importlib.util.decode_source(path.read_bytes())
