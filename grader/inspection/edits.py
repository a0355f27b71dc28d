"""One-line edits of a function. If one makes it right, the fault is probably on that line."""

import ast
import builtins
import copy
from collections.abc import Iterator
from typing import Any, NamedTuple

# The kind of fault that each kind of edit repairs. The student is told this, and not the edit.
CONDITION = "Check the condition."
BY_ONE = "Something here may be off by one."
OPERATION = "Check the operation, and the order of its parts."
NAME = "Check that each name is the one that you mean."
TYPE = "Check what type of value this gives."
PLACE = "Check whether this should run here, and its indentation."
RESULT = "A result may get lost here."

_OTHER_OPERATORS: dict[type, list[type]] = {
    ast.Lt: [ast.LtE, ast.Gt],
    ast.LtE: [ast.Lt, ast.GtE],
    ast.Gt: [ast.GtE, ast.Lt],
    ast.GtE: [ast.Gt, ast.LtE],
    ast.Eq: [ast.NotEq],
    ast.NotEq: [ast.Eq],
    ast.Is: [ast.Eq],
    ast.IsNot: [ast.NotEq],
    ast.In: [ast.NotIn],
    ast.NotIn: [ast.In],
    ast.And: [ast.Or],
    ast.Or: [ast.And],
    ast.Add: [ast.Sub],
    ast.Sub: [ast.Add],
    ast.Mult: [ast.Add],
    ast.Div: [ast.FloorDiv],
    ast.FloorDiv: [ast.Div],
}
_OPPOSITES = {"min": "max", "max": "min", "any": "all", "all": "any"}
_OPPOSITES |= {"append": "extend", "extend": "append"}

Change = tuple[str, Any]  # the kind of fault, and what takes the place of a node


class Edit(NamedTuple):
    """To make the edit, set this field of this node to `value`."""

    line: int
    fault: str
    node: ast.AST
    field: str
    value: Any


def edits_of(function: ast.FunctionDef) -> Iterator[Edit]:
    parts = list(ast.walk(function))
    stored = (part for part in parts if isinstance(part, ast.Name) and type(part.ctx) is ast.Store)
    names = [part.arg for part in parts if isinstance(part, ast.arg)]
    names = list(dict.fromkeys([*names, *(part.id for part in stored)]))
    if not isinstance(last := function.body[-1], ast.Return):
        for name in reversed(names):
            body = [*function.body, ast.Return(_name(name))]
            yield Edit(last.end_lineno or last.lineno, RESULT, function, "body", body)
    yield from _edits_below(function, names)


def _edits_below(node: ast.AST, names: list[str]) -> Iterator[Edit]:
    for field, value in ast.iter_fields(node):
        if field in ("annotation", "returns", "decorator_list", "msg"):
            continue
        for index, child in enumerate(value if isinstance(value, list) else [value]):
            if isinstance(child, ast.stmt):
                for line, fault, block in _block_changes(value, index, names):
                    yield Edit(line, fault, node, field, block or [ast.Pass()])
            elif isinstance(child, ast.expr) and type(getattr(child, "ctx", 0)) is not ast.Store:
                for fault, new in (*_in_role(child, node, field, names), *_changes(child, names)):
                    new = [*value[:index], new, *value[index + 1 :]] if child is not value else new
                    yield Edit(child.lineno, fault, node, field, new)
            if isinstance(child, ast.AST) and not _only_reports(child):
                yield from _edits_below(child, names)


def _block_changes(
    block: list[ast.stmt], index: int, names: list[str]
) -> Iterator[tuple[int, str, list[ast.stmt]]]:
    before, statement, after = block[:index], block[index], block[index + 1 :]
    line = statement.lineno
    if not hasattr(statement, "body"):
        yield line, PLACE, [*before, *after]
    for fault, new in _statement_changes(statement, names):
        yield line, fault, [*before, new, *after]
    for field in ("body", "orelse") if isinstance(statement, ast.If | ast.For | ast.While) else ():
        if inner := getattr(statement, field):
            shorter = _with(statement, **{field: inner[:-1] or [ast.Pass()]})
            yield inner[-1].lineno, PLACE, [*before, shorter, inner[-1], *after]
            if after:
                longer = _with(statement, **{field: [*inner, after[0]]})
                yield after[0].lineno, PLACE, [*before, longer, *after[1:]]


def _statement_changes(statement: ast.stmt, names: list[str]) -> Iterator[Change]:
    match statement:
        case ast.Break():
            yield PLACE, ast.Continue()
        case ast.Continue():
            yield PLACE, ast.Break()
        case ast.Expr(ast.Call(args=[ast.Name(id=name), *_]) as call) if name in names:
            yield RESULT, ast.Assign([ast.Name(name, ast.Store())], call)
        case ast.Assign([ast.Subscript(value=table, slice=key) as target], value):
            yield OPERATION, ast.Assign([ast.Subscript(table, value, ast.Store())], key)
            yield OPERATION, ast.AugAssign(target, ast.Add(), value)
        case ast.Assign([ast.Name() | ast.Attribute() as target], value):
            yield OPERATION, ast.AugAssign(target, ast.Add(), value)
        case ast.AugAssign(target, _, value):
            yield OPERATION, ast.Assign([target], value)


def _in_role(node: ast.expr, parent: ast.AST, field: str, names: list[str]) -> Iterator[Change]:
    """Changes that make sense because of where an expression stands."""
    if field in ("test", "ifs"):
        yield CONDITION, ast.UnaryOp(ast.Not(), node)
        yield from ((CONDITION, ast.Constant(always)) for always in (False, True))
    if field == "iter":
        yield TYPE, ast.Call(ast.Attribute(node, "items", ast.Load()), [], [])
        yield OPERATION, _call("reversed", node)
    if field == "value" and isinstance(parent, ast.Return | ast.Assign):
        kinds = ["list", "tuple", "dict"] if isinstance(parent, ast.Return) else ["list", "tuple"]
        yield from ((TYPE, _call(kind, node)) for kind in kinds)
    is_bound = isinstance(parent, ast.Call) and getattr(parent.func, "id", "") == "range"
    is_length = isinstance(node, ast.Call) and getattr(node.func, "id", "") == "len"
    if field == "slice" and isinstance(node, ast.Constant):  # `items[1]` for `items[i + 1]`
        yield from ((NAME, ast.BinOp(_name(name), ast.Add(), node)) for name in names)
    elif is_length or (
        field in ("slice", "lower", "upper", "args") and (is_bound or field != "args")
    ):
        yield from ((BY_ONE, ast.BinOp(node, ast.Add(), ast.Constant(step))) for step in (1, -1))


def _changes(node: ast.expr, names: list[str]) -> Iterator[Change]:
    match node:
        case ast.Constant(bool(truth)):
            yield CONDITION, ast.Constant(not truth)
        case ast.Constant(int(number)):
            yield from ((BY_ONE, ast.Constant(number + step)) for step in (1, -1))
        case ast.Compare(ops=[operator]):
            for other in _OTHER_OPERATORS.get(type(operator), []):
                yield CONDITION, _with(node, ops=[other()])
        case ast.BoolOp(operator, parts):
            yield CONDITION, _with(node, op=_OTHER_OPERATORS[type(operator)][0]())
            yield from ((CONDITION, part) for part in parts)
        case ast.BinOp(left, operator, right):
            for other in _OTHER_OPERATORS.get(type(operator), []):
                yield OPERATION, _with(node, op=other())
            yield from ((OPERATION, new) for new in (left, right, ast.BinOp(right, operator, left)))
        case ast.UnaryOp(operand=operand):
            yield OPERATION, operand
        case ast.Slice(lower, upper, step):
            yield OPERATION, ast.Slice(upper, lower, step)
        case ast.Tuple([first, *rest]) if rest:
            yield from ((OPERATION, new) for new in (first, _with(node, elts=[*rest, first])))
        case ast.Subscript(value=whole):
            yield OPERATION, whole
        case ast.Call(function, arguments, keywords):
            if keywords:
                yield OPERATION, ast.Call(function, arguments, [])
                yield OPERATION, ast.Call(function, [*arguments, *(k.value for k in keywords)], [])
            if len(arguments) > 1:
                yield OPERATION, _with(node, args=[arguments[1], arguments[0], *arguments[2:]])
            yield OPERATION, arguments[0] if arguments else function  # as if it were not called
            if isinstance(function, ast.Attribute):
                yield OPERATION, function.value
        case ast.Name(id=name) if name in _OPPOSITES and name not in names:
            yield OPERATION, _name(_OPPOSITES[name])
        case ast.Attribute(attr=name) if name in _OPPOSITES:
            yield OPERATION, _with(node, attr=_OPPOSITES[name])
        case ast.Name(id=name) if name in names or not hasattr(builtins, name):
            yield from ((NAME, _name(other)) for other in names if other != name)


def _only_reports(node: ast.AST) -> bool:
    is_print = isinstance(node, ast.Call) and getattr(node.func, "id", "") == "print"
    return is_print or isinstance(node, ast.JoinedStr | ast.Raise)


def _with(node: ast.AST, **fields: object) -> Any:
    changed = copy.copy(node)
    vars(changed).update(fields)
    return changed


def _name(name: str) -> ast.Name:
    return ast.Name(name, ast.Load())


def _call(function: str, argument: ast.expr) -> ast.Call:
    return ast.Call(_name(function), [argument], [])
