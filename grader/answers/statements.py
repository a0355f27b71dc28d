"""A cell, as top-level statements."""

import __future__

import ast
import linecache
import re
from collections.abc import Callable, Iterator
from types import CodeType
from typing import NamedTuple

from grader.answers.repairs import separate_imports
from grader.answers.scripts import as_function

# These magics only measure or silence the Python below them.
_WRAPPER = re.compile(r"(?m)\A(\s*%%(time|timeit|capture|prun)\b.*)+|^%time +")
# In a script, `# %%` starts a cell. That matters only to a cell magic, which must end somewhere.
_MARKER = r"(?m)^# %%(?: .*)?$"
_NAMES = re.compile(r"(?m)^(?:(?:async +)?def|class|type) +(\w+)|\A(\w+) *(?::.*)?=")
_OPENS_STATEMENT = re.compile(r"(?!(else|elif|except|finally)\b)[^\s#)\]}]")
_RUNS_CODE = (ast.Call, ast.comprehension, ast.Await)
# Annotations are never evaluated, so a type that was not imported costs no function.
_FLAGS = ast.PyCF_ALLOW_TOP_LEVEL_AWAIT | __future__.annotations.compiler_flag

Translate = Callable[[str], str]  # from IPython's syntax to Python's, line for line


class Broken(ast.stmt):
    """A statement with a syntax error. Its line is the error's."""

    error: SyntaxError
    source: str


class Statement(NamedTuple):
    cell: int
    module: str
    node: ast.stmt

    @property
    def place(self) -> tuple[int, int, int]:
        return self.cell, self.node.lineno, self.node.col_offset


def statements_of(
    cell: int, module: str, source: str, translate: Translate = str
) -> list[Statement]:
    """The steps in which a cell is run."""
    has_magic = "%%" in source and re.search(_MARKER + r"\n+%%", source)
    parts = re.split(_MARKER, source) if has_magic else [source]
    statements, lines_above = [], 0
    for part in parts:
        nodes = _steps("\n" * lines_above + part, translate)
        statements += [Statement(cell, module, node) for node in nodes]
        lines_above += part.count("\n")
    return statements


def _steps(source: str, translate: Translate) -> list[ast.stmt]:
    nodes = [part for node in split(source, translate) for part in separate_imports(node)]
    if source.lstrip().startswith("%%timeit"):
        # Jupyter forgets what such a cell defines, so it may only fill a gap.
        nodes = [node for node in nodes if is_definition(node) and not isinstance(node, Broken)]
        for node in nodes:
            vars(node)["only_fills_a_gap"] = True
    return nodes


def imported_names(node: ast.stmt) -> list[str]:
    """`["np"]` for `import numpy as np`."""
    aliases = node.names if isinstance(node, ast.Import | ast.ImportFrom) else []
    return [alias.asname or alias.name.partition(".")[0] for alias in aliases]


def imported_modules(tree: ast.AST) -> Iterator[str]:
    """What is imported anywhere in some code: "os.path" for `from os.path import join`."""
    for node in ast.walk(tree):
        if isinstance(node, ast.ImportFrom):
            yield node.module or ""
        elif isinstance(node, ast.Import):
            yield from (alias.name for alias in node.names)


def defined_name(node: ast.stmt) -> str | None:
    """The name that a `def`, a `class` or a simple assignment binds."""
    match node:
        case ast.FunctionDef(name=name) | ast.AsyncFunctionDef(name=name) | ast.ClassDef(name=name):
            return name
        case ast.Assign(targets=[ast.Name(id=name)]) | ast.AnnAssign(target=ast.Name(id=name)):
            return name
        case Broken(source=source) if found := _NAMES.search(source):
            return found[1] or found[2]
    return None


def is_definition(node: ast.stmt) -> bool:
    """An import, a `def`, a `class`, an assignment that calls nothing, or a `try` around those."""
    if isinstance(node, ast.Try):
        return all(map(is_definition, node.body))
    if isinstance(node, ast.Assign | ast.AnnAssign):
        return not any(isinstance(part, _RUNS_CODE) for part in ast.walk(node))
    return isinstance(node, ast.Import | ast.ImportFrom) or defined_name(node) is not None


def body_fingerprint(node: ast.stmt) -> str:
    """A definition's code, without its docstrings and signatures: `x: int = 1` gives "1"."""
    match node:
        case ast.FunctionDef(body=body) | ast.ClassDef(body=body):
            return "".join(map(body_fingerprint, getattr(node, "script", body)))
        case ast.Expr(value=ast.Constant(value=str())):
            return ""
        case ast.Assign(value=value) | ast.AnnAssign(value=ast.expr() as value):
            return ast.unparse(value)
    return ast.unparse(node)


def register(label: str, source: str) -> None:
    """Let a traceback quote the lines of a cell that runs under this label."""
    linecache.cache[label] = (len(source), None, source.splitlines(keepends=True), label)


def compiled(node: ast.stmt, label: str) -> CodeType:
    """A statement for `eval`. If it has an `await`, `eval` returns a coroutine that runs it."""
    code: CodeType = compile(ast.Module([node], []), label, "exec", _FLAGS, dont_inherit=True)
    return code


def split(source: str, translate: Translate = str) -> Iterator[ast.stmt]:
    """Each statement of a cell. One with a syntax error is `Broken`, and spoils no other."""
    if script := as_function(source):
        yield script
        return
    if "%" in source:  # the pattern is slow on a cell as long as the handout's set-up
        source = _WRAPPER.sub(lambda magic: "\n" * magic[0].count("\n"), source)
    whole = _parse(source, 0, translate)
    if not isinstance(whole, SyntaxError):
        yield from whole
        return
    lines = source.split("\n")
    starts = [
        number
        for number, line in enumerate(lines)
        if number == 0 or (_OPENS_STATEMENT.match(line) and not lines[number - 1].startswith("@"))
    ]
    reached = 0
    for index, start in enumerate(starts):
        if start < reached:
            continue
        errors = []
        # A string or a bracket may hold lines that only look like a start, so try longer parts.
        for end in [*starts[index + 1 :], len(lines)]:
            part = _parse("\n".join(lines[start:end]), start, translate)
            if not isinstance(part, SyntaxError):
                yield from part
                reached = end
                break
            errors.append((part, end))
            if not re.search("never closed|triple-quoted|EOF", part.msg):
                break
        if start >= reached:
            broken, (error, end) = Broken(), errors[0]
            broken.error, broken.source = error, "\n".join(lines[start:end])
            broken.lineno = broken.end_lineno = error.lineno or 1
            broken.col_offset = 0
            yield broken


def _parse(source: str, offset: int, translate: Translate) -> list[ast.stmt] | SyntaxError:
    try:
        return ast.parse("\n" * offset + source).body
    except (SyntaxError, ValueError) as error:
        problem = error if isinstance(error, SyntaxError) else SyntaxError(str(error))
    # Translating is slow, so only what is not Python pays for it. It drops leading blank lines.
    blank = source[: len(source) - len(source.lstrip())].count("\n")
    try:
        return ast.parse("\n" * (offset + blank) + translate(source)).body
    except (SyntaxError, ValueError):
        return problem
