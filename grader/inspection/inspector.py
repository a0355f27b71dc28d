"""Answering the requests with which a failure is explained. They may spoil the process's state."""

import ast
import copy
import gc
import inspect
import linecache
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from functools import partial
from types import CodeType, FunctionType
from typing import NamedTuple

from grader.answers.statements import compiled, split
from grader.inspection.edits import Edit, edits_of
from grader.inspection.scene import Scene, quote
from grader.inspection.slips import Found, slip_in_crash, slip_in_heading, slip_in_loop
from grader.inspection.watcher import OutOfSteps, Watcher
from grader.protocol.callee import Callee
from grader.protocol.codec import kind_of
from grader.protocol.messages import (
    Describe,
    Edits,
    Exhausted,
    Inspect,
    ListEdits,
    Observe,
    Observed,
    Raised,
    Slip,
)


class Editable(NamedTuple):
    function: FunctionType
    statement: ast.stmt  # its `def`, alone in its `class` if it has one
    edit: Edit


class Inspector:
    def __init__(self, callee: Callee, is_unconfined: bool = False) -> None:
        self.callee, self._is_unconfined = callee, is_unconfined
        self._editables: list[Editable] = []
        self._has_raised = False  # in the last observed call

    def reply(self, data: bytes) -> bytes:
        """The reply to any request, also to those that the callee answers by itself."""
        codec = self.callee.codec
        if kind_of(data) not in (Inspect, Observe, ListEdits, Describe):
            return self.callee.reply(data)
        match codec.decode(data):
            case Inspect(names):
                answers = self.callee.answers
                codes = {
                    name: getattr(inspect.unwrap(answers[name]), "__code__", 0) for name in answers
                }
                others = set(codes.values()) - {codes.get(name) for name in names}
                self._watcher = Watcher(self.callee.locate, others)  # type: ignore[arg-type]
                self._watcher.counts_others = self._is_unconfined
                return codec.encode(Edits([]))
            case Observe() as order:
                return codec.encode(self._observe(order))
            case Describe(edit):
                return codec.encode(Slip(*self._slip(edit) or ("", "")))
        self._editables = list(self._find_edits())
        places = self._watcher.places
        listed = [
            (places[own.__code__], edit.subject.lineno, edit.fault.value[0])
            for own, _, edit in self._editables
        ]
        return codec.encode(Edits(listed))

    def _observe(self, order: Observe) -> Observed:
        watcher, is_edited = self._watcher, order.edit >= 0
        try:
            with self._edited(order.edit):
                call = partial(self.callee.reply, order.request)
                reply = watcher.run(call, order.most_steps, order.with_rows)
        except (OutOfSteps, SyntaxError, ValueError) as stop:  # or else the edit does not compile
            reply = self.callee.codec.encode(Exhausted(self.callee.trace(stop)))
        self._has_raised = kind_of(reply) is Raised
        if is_edited:
            return Observed(reply, 0, [], [])
        lines = [
            (watcher.places[code], line) for code, line in watcher.lines if watcher.places[code]
        ]
        return Observed(reply, watcher.steps, lines, watcher.rows)

    def _slip(self, number: int) -> Found:
        if number >= 0:
            function, _, (fault, subject, *_) = self._editables[number]
            line = linecache.getline(function.__code__.co_filename, subject.lineno)
            template: str = fault.value[1]
            hint = template.format(quote(subject), line=quote(line.partition("  #")[0]))
            return (fault.name.lower(), hint) if hint else None
        with suppress(Exception):  # a value cannot be known, or is an object that does anything
            return next(filter(None, self._slips_seen()), None)
        return None

    def _slips_seen(self) -> Iterator[Found]:
        watcher = self._watcher
        for moment in watcher.stopped_in:
            yield slip_in_loop(Scene(moment, watcher.lines))
        if self._has_raised and watcher.raised_at and watcher.error:
            yield slip_in_crash(Scene(watcher.raised_at, watcher.lines), watcher.error)
        for depth, moment in enumerate(watcher.entered.values()):
            yield slip_in_heading(Scene(moment, watcher.lines), is_answer=not depth)

    def _find_edits(self) -> Iterator[Editable]:
        """The edits of each function that has been seen to run, helpers before their callers."""
        codes = [code for code, place in self._watcher.places.items() if place]
        holders = filter(inspect.isfunction, gc.get_referrers(*codes) if codes else ())
        functions = {function.__code__: function for function in holders}
        for code in filter(functions.__contains__, reversed(codes)):
            source = "".join(linecache.getlines(code.co_filename))
            for statement in split(source) if code.co_name.isidentifier() else ():
                for node in statement.body if isinstance(statement, ast.ClassDef) else [statement]:
                    if isinstance(node, ast.FunctionDef) and _can_edit(node, code):
                        alone = copy.copy(statement)
                        vars(alone).update({} if node is statement else {"body": [node]})
                        whole = node if node is statement else alone
                        yield from (
                            Editable(functions[code], whole, edit) for edit in edits_of(node)
                        )

    @contextmanager
    def _edited(self, number: int) -> Iterator[None]:
        if number < 0:
            yield
            return
        function, statement, (_, subject, node, field, value) = self._editables[number]
        code, original = function.__code__, getattr(node, field)
        try:
            _give_lines(value, subject.lineno)
            setattr(node, field, value)
            function.__code__ = _code_of(compiled(statement, code.co_filename), code.co_name)
            yield
        finally:
            setattr(node, field, original)
            function.__code__ = code


def _can_edit(node: ast.FunctionDef, code: CodeType) -> bool:
    """Whether `node` is the source of `code`, and has no `except:` that would ignore a stop."""
    first_line = min([node.lineno, *(decorator.lineno for decorator in node.decorator_list)])
    if (node.name, first_line) != (code.co_name, code.co_firstlineno):
        return False
    handlers = (part for part in ast.walk(node) if isinstance(part, ast.ExceptHandler))
    return all(part.type and getattr(part.type, "id", "") != "BaseException" for part in handlers)


def _give_lines(value: object, line: int) -> None:
    """Put the new nodes of an edit on its line. Those from the source have a place already."""
    for node in value if isinstance(value, list) else [value]:
        if isinstance(node, ast.expr | ast.stmt) and not hasattr(node, "lineno"):
            vars(node).update(lineno=line, end_lineno=line, col_offset=0, end_col_offset=0)
            _give_lines(list(ast.iter_child_nodes(node)), line)
        elif isinstance(node, ast.If | ast.For | ast.While):
            _give_lines([*node.body, *node.orelse], line)


def _code_of(code: CodeType, name: str) -> CodeType:
    """The function `name` within a compiled `def` or `class`. Its own code comes last."""
    while code.co_name != name:
        code = [constant for constant in code.co_consts if isinstance(constant, CodeType)][-1]
    return code
