"""Following the cells that a student runs, so that `check` finds the same answers as the grader."""

import ast
import builtins
import contextlib
import traceback
import warnings
from collections.abc import Iterator
from functools import partial
from itertools import chain
from typing import Any

from grader.answers.repairs import one_import_each
from grader.answers.search import Answers, Statement, Stub
from grader.answers.statements import defined_name, execute, is_definition, register, split
from grader.release.selfcheck.guard import Guard
from grader.system.timer import TimeUp

RETRY_SECONDS = 4  # for a statement that is run again


class LiveNotebook:
    def __init__(self, notebook: dict[str, Any], stubs: dict[str, Stub]) -> None:
        self.notebook = notebook
        self.answers = Answers(stubs, {"__main__": notebook})
        self._cells = 0
        self._binders: list[ast.stmt] = []  # the statements that may bind an answer's name
        if "get_ipython" in notebook:
            shell = notebook["get_ipython"]()
            self._translate = shell.input_transformer_manager.transform_cell
            shell.ast_transformers.append(self)
            shell.events.register("post_run_cell", self._after_cell)
            vars(builtins)["__look__"] = lambda n: self.answers.look("__main__", self._binders[n])

    def visit(self, cell: ast.Module) -> ast.Module:
        """IPython's hook before a cell runs: look for answers after each statement that has one."""
        statements, cell.body = cell.body, []
        for statement in statements:
            cell.body.append(statement)
            words = {getattr(node, "name", getattr(node, "id", "")) for node in ast.walk(statement)}
            if not isinstance(statement, ast.Expr) and words & self.answers.stubs.keys():
                cell.body += ast.parse(f"__look__({len(self._binders)})").body
                self._binders.append(statement)
        return cell

    def _after_cell(self, result: Any) -> None:
        """Jupyter ends a cell at its first error, but the grader goes on. So note what is left."""
        error = result.error_before_exec or result.error_in_exec
        steps = traceback.walk_tb(error.__traceback__) if error else []
        lines = [line for frame, line in steps if frame.f_locals is self.notebook]
        source = result.info.raw_cell.lstrip("\n")  # IPython does not count leading blank lines
        self._cells += 1
        register(f"<cell {self._cells}>", source)
        with warnings.catch_warnings(record=True):  # IPython has shown them already
            nodes = [node for node in split(source, self._translate) if isinstance(node, ast.stmt)]
        for node in chain.from_iterable(map(one_import_each, nodes)):
            statement = Statement(self._cells, "__main__", node)
            if not error or (lines and (node.end_lineno or 0) < lines[-1]):
                self.answers.note_success(statement)
            elif defined_name(node) or is_definition(node):  # never repeat a bare call or a loop
                self.answers.note_failure(statement, error)

    @contextlib.contextmanager
    def as_graded(self) -> Iterator[None]:
        """Make the repairs that the grader makes, and tell the student of each."""
        self.answers.look("__main__")
        for name, answer in self.answers.found.items():
            if self.notebook.get(name) is not answer:
                print(f"Note: the stub or a variable had taken over the name `{name}`.")
                print("It is your last answer again, as it will be for the grader.")
        for statement in self.answers.retries():
            self._retry(statement)
        strays = self.answers.settle()
        for name in strays:
            print(f"Note: your variable `{name}` hides Python's own `{name}`. Please rename it.")
        try:
            yield
        finally:
            self.notebook.update(strays)

    def _retry(self, statement: Statement) -> None:
        cell, module, node = statement
        try:
            Guard(RETRY_SECONDS).run(partial(execute, node, f"<cell {cell}>", self.notebook))
        except (Exception, TimeUp) as error:
            self.answers.note_failure(statement, error)
            return
        self.answers.note_success(statement)
        self.answers.look(module, after=node)
        if name := defined_name(node):
            print(f"Note: the cell of `{name}` has an error. The grader skips it, as this does.")
