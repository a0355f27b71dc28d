"""Refusing to hand out a solution, a mistake's code or a hidden test.

This catches copies, wherever they were pasted and even if renamed. It cannot catch a rewrite.
"""

import ast
import builtins
import keyword
import re
from collections.abc import Iterator
from pathlib import Path

from grader.answers.statements import defined_name
from grader.course.config import Assignment
from grader.course.source import parse
from grader.course.stubs import read_stubs
from grader.errors import UserError
from grader.release.packing import unpacked

DISTINCTIVE = 25  # words and symbols; shorter code may well be the same by chance
_PYTHON_NAMES = {*keyword.kwlist, *dir(builtins)}


def refuse_leaks(assignment: Assignment, files: dict[str, bytes]) -> None:
    """Raise `UserError` if one of these files, meant for students, holds secret code."""
    secrets = [] if assignment.source else list(_secrets(assignment))  # its format marks them
    for file, content in files.items():
        text = _unescaped(unpacked(content.decode("utf-8", errors="replace")))
        # Search twice: as written, and with leading `#` removed, to see comments and lesson text.
        words = _words(text) + _words(re.sub(r'(?m)^[\s",]*#', "", text))
        shape = _shape(words)
        for path, name, code in secrets:
            is_long = len(code.split()) >= DISTINCTIVE
            copied = code in words and (is_long or _is_in_definition(name, code, words))
            # Tests differ mostly in their names and strings, so those must match to the letter.
            renamed = is_long and assignment.solutions in path.parents and _shape(code) in shape
            if copied or renamed:
                raise UserError(
                    f"Not released: {file} would give students the code of {name} in {path}. "
                    f"Remove the copy from {assignment.stubs}, the visible tests, the toolkit "
                    "or the data. If students are to be given it, leave it out of `defines`."
                )


def _is_in_definition(name: str, code: str, words: str) -> bool:
    """Code as short as `return 0` gives something away only in a definition of the same name."""
    heading = rf" def {name}(?: (?!def |raise NotImplementedError )\S+){{0,200}}?"
    return code.startswith(f" {name} ") or bool(re.search(heading + re.escape(code), words))


def _secrets(assignment: Assignment) -> Iterator[tuple[Path, str, str]]:
    """Each secret definition's file, its name and its words."""
    stubs = read_stubs(assignment)
    public = [*assignment.stubs.glob("*.py"), *assignment.visible_tests.glob("*.py")]
    # A helper that students are given on purpose is no secret, though the solution has it too.
    given = {defined_name(node) for path in public for node in parse(path).body} - stubs.keys()
    secret = [*assignment.solutions.rglob("*.py"), *assignment.hidden_tests.rglob("*.py")]
    for path in sorted(secret, key=lambda path: (len(path.parts), path)):
        source = path.read_text(encoding="utf-8-sig", errors="replace")
        for node in parse(path).body:
            name = defined_name(node) or ""
            if name in given and not name.startswith("test"):
                continue
            functions = [inner for inner in ast.walk(node) if isinstance(inner, ast.FunctionDef)]
            parts = [(function.name, _body_without_docstring(function)) for function in functions]
            if hasattr(node, "script"):
                parts = [(name, node.script[ast.get_docstring(parse(path)) is not None :])]
            is_variable = name in stubs and stubs[name].kind == "variable"
            if is_variable and path.parent.name != "mistakes":
                parts.append((name, [node]))
            for title, part in ((title, part) for title, part in parts if part):
                lines = source.split("\n")[part[0].lineno - 1 : part[-1].end_lineno]
                yield path, title, _words(_unescaped("\n".join(lines)))


def _body_without_docstring(function: ast.FunctionDef) -> list[ast.stmt]:
    return function.body[ast.get_docstring(function) is not None :]


def _unescaped(text: str) -> str:
    """Remove escapes, so that code is equal in a file, in JSON, and in a string inside JSON."""
    text = re.sub(r"\\+n", "\n", text)
    return re.sub(r"\\+(?:u\w{4}|U\w{8}|x\w\w|[rt])?|[^\x00-\x7f]", "", text)


def _words(text: str) -> str:
    """Code as spaced words, without comments, quotes or commas: `f(a, 1)` gives `f ( a 1 )`."""
    return " " + " ".join(re.findall(r"""\w+|[^\w\s"',]""", re.sub("#.*", "", text))) + " "


def _shape(words: str) -> str:
    """The words with all but Python's own names blanked: `len ( ids )` gives `len ( _ )`."""
    return re.sub(r"\b[^\W\d]\w*", lambda name: name[0] if name[0] in _PYTHON_NAMES else "_", words)
