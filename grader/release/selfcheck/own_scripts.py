"""`%run mine.py` as the code that it runs, so that a check knows what it binds and imports."""

import ast
from contextlib import suppress
from pathlib import Path

from grader.answers.needs import Needs
from grader.answers.statements import Statement, defined_name, imported_names


def with_script_inlined(statement: Statement) -> Statement:
    """The statement, or the script that it runs as one block, which has `file` and `is_apart`."""
    match statement.node:
        case ast.Expr(
            ast.Call(
                ast.Attribute(attr="run_line_magic"), [ast.Constant("run"), ast.Constant(str(line))]
            )
        ):
            words = [word.strip("'\"") for word in line.split()]
        case ast.Expr(
            ast.Call(
                ast.Name("exec"),
                [ast.Call(ast.Attribute(ast.Call(ast.Name("open"), [ast.Constant(str(file))])))],
            )
        ):
            words = ["-i", file]  # as with `%run -i`, it shares the notebook's variables
        case _:
            return statement
    with suppress(StopIteration, OSError, SyntaxError, ValueError):  # then it binds nothing
        file = next(word for word in words if not word.startswith("-")).removesuffix(".py") + ".py"
        body = _without_demo(ast.parse(Path(file).read_bytes()).body)
        block = ast.copy_location(ast.If(ast.Constant(True), body, []), statement.node)
        vars(block).update(file=file, is_apart="-i" not in words)
        return statement._replace(node=ast.fix_missing_locations(block))
    return statement


def _without_demo(body: list[ast.stmt]) -> list[ast.stmt]:
    """Up to the last statement that a definition needs. Raises `ValueError` if there is none."""
    needs = Needs((Statement(0, "", node) for node in body), lambda _: False)
    names = (name for node in body for name in [defined_name(node), *imported_names(node)] if name)
    *_, last = needs.of(names)
    return body[: body.index(last.node) + 1]
