"""Compiling a test file so that a failed `assert` carries its values, and none of its source."""

import ast
from typing import Any

_SIGNS = {ast.Eq: "==", ast.NotEq: "!=", ast.Lt: "<", ast.LtE: "<=", ast.Gt: ">", ast.GtE: ">="}
_OPERATORS = _SIGNS | {ast.Is: "is", ast.IsNot: "is not", ast.In: "in", ast.NotIn: "not in"}


class Mismatch(AssertionError):
    """`assert left == right, message` has failed, or the like with another operator."""

    def __init__(self, message: object, *comparison: Any) -> None:
        super().__init__(message)
        self.comparison = comparison  # left side, operator and right side; or empty


def run_test_file(tree: ast.Module, filename: str, namespace: dict[str, Any]) -> None:
    """Define a file's tests in `namespace`."""
    namespace["@Mismatch"] = Mismatch  # no test's own name can clash with one that has an @
    exec(compile(_Asserts().visit(tree), filename, "exec", dont_inherit=True), namespace)


class _Asserts(ast.NodeTransformer):
    """Turns `assert a == b` into `if not a == b: raise Mismatch("", a, "==", b)`."""

    def visit_Assert(self, node: ast.Assert) -> list[ast.stmt]:
        steps = _steps(node.test, node.msg or ast.Constant(""))
        return [ast.fix_missing_locations(ast.copy_location(step, node)) for step in steps]


def _steps(test: ast.expr, message: ast.expr) -> list[ast.stmt]:
    """A step for each part of `a and b`, and for each operator of `a < b < c`."""

    def require(condition: ast.expr, *comparison: ast.expr) -> ast.stmt:
        error = ast.Call(ast.Name("@Mismatch", ast.Load()), [message, *comparison], [])
        return ast.If(ast.UnaryOp(ast.Not(), condition), [ast.Raise(error)], [])

    if isinstance(test, ast.BoolOp) and isinstance(test.op, ast.And):
        return [step for part in test.values for step in _steps(part, message)]
    if not isinstance(test, ast.Compare):
        return [require(test)]
    steps: list[ast.stmt] = []
    for index, side in enumerate([test.left, *test.comparators]):
        steps.append(ast.Assign([ast.Name(f"@{index}", ast.Store())], side))
        if index:
            left, right = (ast.Name(f"@{number}", ast.Load()) for number in (index - 1, index))
            operator = test.ops[index - 1]
            sign = ast.Constant(_OPERATORS[type(operator)])
            steps.append(require(ast.Compare(left, [operator], [right]), left, sign, right))
    return steps
