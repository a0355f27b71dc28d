"""One-line edits of a function. If one makes it right, the fault is probably on that line."""

import ast
import builtins
import copy
from collections.abc import Iterator
from operator import attrgetter
from typing import Any, NamedTuple

from grader.inspection.faults import Fault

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
_BOUNDARIES = ({ast.Lt, ast.LtE}, {ast.Gt, ast.GtE})

Change = tuple[Fault, Any]  # and what takes the place of a node


class Edit(NamedTuple):
    """To make the edit, set this field of this node to `value`."""

    fault: Fault
    subject: ast.stmt | ast.expr  # the code that is at fault
    node: ast.AST
    field: str
    value: Any


def edits_of(function: ast.FunctionDef) -> Iterator[Edit]:
    parts = list(ast.walk(function))
    stored = (part for part in parts if isinstance(part, ast.Name) and type(part.ctx) is ast.Store)
    names = [part.arg for part in parts if isinstance(part, ast.arg)]
    names = list(dict.fromkeys([*names, *(part.id for part in stored)]))
    yield from _edits_below(function, names)
    if not isinstance(function.body[-1], ast.Return):
        last = max((part for part in parts if isinstance(part, ast.stmt)), key=attrgetter("lineno"))
        for name in reversed(names):
            body = [*function.body, ast.Return(_name(name))]
            yield Edit(Fault.MISSING_RETURN, last, function, "body", body)


def _edits_below(node: ast.AST, names: list[str]) -> Iterator[Edit]:
    for field, value in ast.iter_fields(node):
        if field in ("annotation", "returns", "decorator_list", "msg"):
            continue
        for index, child in enumerate(value if isinstance(value, list) else [value]):
            if isinstance(child, ast.stmt):
                for fault, subject, block in _block_changes(value, index, names):
                    yield Edit(fault, subject, node, field, block or [ast.Pass()])
            elif isinstance(child, ast.expr) and type(getattr(child, "ctx", 0)) is not ast.Store:
                for fault, new in (*_changes(child, names), *_in_role(child, node, field, names)):
                    new = [*value[:index], new, *value[index + 1 :]] if child is not value else new
                    yield Edit(fault, child, node, field, new)
            if isinstance(child, ast.AST) and not _only_reports(child):
                yield from _edits_below(child, names)


def _block_changes(
    block: list[ast.stmt], index: int, names: list[str]
) -> Iterator[tuple[Fault, ast.stmt, list[ast.stmt]]]:
    before, statement, after = block[:index], block[index], block[index + 1 :]
    if not hasattr(statement, "body"):
        yield Fault.HARMFUL_STATEMENT, statement, [*before, *after]
    for fault, new in _statement_changes(statement, names):
        yield fault, statement, [*before, new, *after]
    for field in ("body", "orelse") if isinstance(statement, ast.If | ast.For | ast.While) else ():
        if inner := getattr(statement, field):
            shorter = _with(statement, **{field: inner[:-1] or [ast.Pass()]})
            yield Fault.INDENTED_TOO_FAR, inner[-1], [*before, shorter, inner[-1], *after]
            if after:
                longer = _with(statement, **{field: [*inner, after[0]]})
                yield Fault.INDENTED_TOO_LITTLE, after[0], [*before, longer, *after[1:]]


def _statement_changes(statement: ast.stmt, names: list[str]) -> Iterator[Change]:
    match statement:
        case ast.Break():
            yield Fault.BREAK_OR_CONTINUE, ast.Continue()
        case ast.Continue():
            yield Fault.BREAK_OR_CONTINUE, ast.Break()
        case ast.Expr(ast.Call(function, arguments) as call):
            for given in (getattr(function, "value", None), *arguments[:1]):
                if isinstance(given, ast.Name) and given.id in names:
                    yield (
                        Fault.RESULT_DISCARDED,
                        ast.Assign([ast.Name(given.id, ast.Store())], call),
                    )
        case ast.Assign([ast.Subscript(value=table, slice=key) as target], value):
            yield Fault.PARTS_SWAPPED, ast.Assign([ast.Subscript(table, value, ast.Store())], key)
            yield Fault.OVERWRITES, ast.AugAssign(target, ast.Add(), value)
            so_far = ast.Call(ast.Attribute(table, "get", ast.Load()), [key, ast.Constant(0)], [])
            yield Fault.OVERWRITES, ast.Assign([target], ast.BinOp(so_far, ast.Add(), value))
        case ast.Assign([ast.Name() | ast.Attribute() as target], value):
            yield Fault.OVERWRITES, ast.AugAssign(target, ast.Add(), value)
        case ast.AugAssign(target, operator, value):
            yield Fault.PILES_UP, ast.Assign([target], value)
            for other in _OTHER_OPERATORS.get(type(operator), []):
                yield Fault.WRONG_OPERATOR, ast.AugAssign(target, other(), value)


def _in_role(node: ast.expr, parent: ast.AST, field: str, names: list[str]) -> Iterator[Change]:
    """Changes that make sense because of where an expression stands."""
    if field in ("test", "ifs"):
        yield Fault.OPPOSITE_CONDITION, ast.UnaryOp(ast.Not(), node)
        yield Fault.NEEDLESS_SPECIAL_CASE, ast.Constant(False)
        yield Fault.NEEDLESS_CONDITION, ast.Constant(True)
    if field == "iter":
        yield Fault.LOOP_OVER_KEYS, ast.Call(ast.Attribute(node, "items", ast.Load()), [], [])
        yield Fault.WRONG_DIRECTION, _call("reversed", node)
    if field == "value" and isinstance(parent, ast.Return | ast.Assign):
        kinds = ["list", "tuple", "dict"] if isinstance(parent, ast.Return) else ["list", "tuple"]
        yield from ((Fault.SOME_TYPE, _call(kind, node)) for kind in kinds)
    is_bound = isinstance(parent, ast.Call) and getattr(parent.func, "id", "") == "range"
    is_length = isinstance(node, ast.Call) and getattr(node.func, "id", "") == "len"
    is_copied = field == "value" and isinstance(parent, ast.Assign) and type(node) is ast.Name
    if field == "slice" and isinstance(node, ast.Constant):  # `items[1]` for `items[i + 1]`
        for name in map(_name, names):
            yield Fault.FIXED_POSITION, ast.BinOp(name, ast.Add(), node)
            yield Fault.FIXED_POSITION, name
    elif not isinstance(node, ast.Slice) and (
        is_length
        or is_copied
        or field in ("slice", "lower", "upper")
        or (is_bound and field == "args")
    ):
        for step in (1, -1):
            yield Fault.OFF_BY_ONE, ast.BinOp(node, ast.Add(), ast.Constant(step))


def _changes(node: ast.expr, names: list[str]) -> Iterator[Change]:
    match node:
        case ast.Constant(bool(truth)):
            yield Fault.SOME_CONDITION, ast.Constant(not truth)
        case ast.Constant(int(number)):
            yield from ((Fault.OFF_BY_ONE, ast.Constant(number + step)) for step in (1, -1))
        case ast.Compare(ops=[operator]):
            for other in _OTHER_OPERATORS.get(type(operator), []):
                fault = Fault.BOUNDARY_CASE if {type(operator), other} in _BOUNDARIES else None
                yield fault or Fault.WRONG_COMPARISON, _with(node, ops=[other()])
        case ast.BoolOp(operator, parts):
            yield Fault.AND_OR_MIXED_UP, _with(node, op=_OTHER_OPERATORS[type(operator)][0]())
            yield from ((Fault.NEEDLESS_PART, part) for part in parts)
        case ast.BinOp(left, operator, right):
            for other in _OTHER_OPERATORS.get(type(operator), []):
                yield Fault.WRONG_OPERATOR, _with(node, op=other())
            yield Fault.PARTS_SWAPPED, ast.BinOp(right, operator, left)
            yield from ((Fault.SOME_OPERATION, part) for part in (left, right))
        case ast.UnaryOp(operand=operand):
            yield Fault.SOME_OPERATION, operand
        case ast.Tuple([first, *rest]) if rest:
            yield Fault.SOME_OPERATION, first
            yield Fault.PARTS_SWAPPED, _with(node, elts=[*rest, first])
        case ast.Subscript(whole, ast.Slice(lower, upper) as bounds):
            yield (
                Fault.SLICE_FROM_WRONG_END,
                _with(node, slice=_with(bounds, lower=upper, upper=lower)),
            )
            for part in filter(vars(bounds).get, bounds._fields):
                yield Fault.SLICE_LEAVES_OUT, _with(node, slice=_with(bounds, **{part: None}))
        case ast.Subscript(whole):
            yield Fault.SOME_OPERATION, whole
        case ast.Call(function, arguments, keywords):
            if keywords:
                by_position = [*arguments, *(keyword.value for keyword in keywords)]
                yield Fault.SOME_OPERATION, ast.Call(function, arguments, [])
                yield Fault.SOME_OPERATION, ast.Call(function, by_position, [])
            if len(arguments) > 1:
                yield (
                    Fault.PARTS_SWAPPED,
                    _with(node, args=[arguments[1], arguments[0], *arguments[2:]]),
                )
            yield (
                (Fault.NEEDLESS_CALL, arguments[0])
                if arguments
                else (Fault.SOME_OPERATION, function)
            )
            if isinstance(function, ast.Attribute):
                yield Fault.NEEDLESS_CALL, function.value
        case ast.Name(id=name) if name in _OPPOSITES and name not in names:
            yield Fault.OPPOSITE_FUNCTION, _name(_OPPOSITES[name])
        case ast.Attribute(attr=name) if name in _OPPOSITES:
            yield Fault.OPPOSITE_FUNCTION, _with(node, attr=_OPPOSITES[name])
        case ast.Name(id=name) if name in names or not hasattr(builtins, name):
            fault = Fault.WRONG_VARIABLE if name in names else Fault.VARIABLE_FROM_OUTSIDE
            yield from ((fault, _name(other)) for other in names if other != name)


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
