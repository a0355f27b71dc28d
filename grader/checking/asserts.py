"""Compiling a test file so that a failed `assert` carries its values, and none of its source."""

import ast
import re
from typing import Any

_SIGNS = {ast.Eq: "==", ast.NotEq: "!=", ast.Lt: "<", ast.LtE: "<=", ast.Gt: ">", ast.GtE: ">="}
_OPERATORS = _SIGNS | {ast.Is: "is", ast.IsNot: "is not", ast.In: "in", ast.NotIn: "not in"}
# Functions of NumPy, pandas, PyTorch and `math` whose first two arguments are the sides.
_COMPARISONS = re.compile(r"isclose|allclose|(array_)?equal|assert_\w*(equal|close)")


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
        return _placed(_steps(node.test, node.msg or ast.Constant("")), node)

    def visit_Expr(self, node: ast.Expr) -> list[ast.stmt]:
        """`assert_allclose(a, b)` raises a `Mismatch` too, with the library's own words."""
        if not _name_of(node.value).startswith("assert_"):
            return [node]
        steps, sides = _sides(node.value)
        words = ast.Call(ast.Name("str", ast.Load()), [ast.Name("@error", ast.Load())], [])
        failed = ast.Name("AssertionError", ast.Load())
        handler = ast.ExceptHandler(failed, "@error", [_raise(words, *sides)])
        # A helper of the test's own has raised one already, with the values that it compared.
        own = ast.ExceptHandler(ast.Name("@Mismatch", ast.Load()), None, [ast.Raise()])
        return _placed([*steps, ast.Try([node], [own, handler], [], [])], node)


def _placed(steps: list[ast.stmt], node: ast.stmt) -> list[ast.stmt]:
    return [ast.fix_missing_locations(ast.copy_location(step, node)) for step in steps]


def _raise(*arguments: ast.expr) -> ast.stmt:
    return ast.Raise(ast.Call(ast.Name("@Mismatch", ast.Load()), list(arguments), []))


def _name_of(call: ast.expr) -> str:
    function = call.func if isinstance(call, ast.Call) else None
    return str(getattr(function, "attr", None) or getattr(function, "id", ""))


def _sides(test: Any) -> tuple[list[ast.stmt], list[ast.expr]]:
    """Take the sides out of a comparison such as `np.isclose(a, b).all()`, if this is one.

    Returns the steps that evaluate them, and what a `Mismatch` needs.
    """
    name, kept = _name_of(test), [ast.Name(f"@{index}", ast.Load()) for index in range(2)]
    match name, test:
        case "all", ast.Call(args=[inner]) | ast.Call(ast.Attribute(inner), []):
            return _sides(inner)
        case "equals", ast.Call(ast.Attribute(left) as method, [right]):
            method.value, test.args[0] = kept
        case _, ast.Compare(left, [ast.Eq()], [right]):
            test.left, test.comparators[0] = kept
        case _, ast.Call(args=[left, right, *_]) if _COMPARISONS.fullmatch(name):
            if ast.Starred in (type(left), type(right)):
                return [], []
            test.args[:2] = kept
        case _:
            return [], []
    sign = ast.Constant("≈" if re.search("close|almost", name) else "==")
    return [_keep(0, left), _keep(1, right)], [kept[0], sign, kept[1]]


def _keep(index: int, side: ast.expr) -> ast.stmt:
    return ast.Assign([ast.Name(f"@{index}", ast.Store())], side)


def _steps(test: ast.expr, message: ast.expr) -> list[ast.stmt]:
    """A step for each part of `a and b`, and for each operator of `a < b < c`."""

    def require(condition: ast.expr, *comparison: ast.expr) -> ast.stmt:
        return ast.If(ast.UnaryOp(ast.Not(), condition), [_raise(message, *comparison)], [])

    if isinstance(test, ast.BoolOp) and isinstance(test.op, ast.And):
        return [step for part in test.values for step in _steps(part, message)]
    if not isinstance(test, ast.Compare):
        steps, sides = _sides(test)
        return [*steps, require(test, *sides)]
    steps = []
    for index, side in enumerate([test.left, *test.comparators]):
        steps.append(_keep(index, side))
        if index:
            left, right = (ast.Name(f"@{number}", ast.Load()) for number in (index - 1, index))
            operator = test.ops[index - 1]
            sign = ast.Constant(_OPERATORS[type(operator)])
            steps.append(require(ast.Compare(left, [operator], [right]), left, sign, right))
    return steps
