"""The answers as the grader will find them, where the notebook's own state would mislead."""

import ast
import builtins
import sys
from collections.abc import Collection
from functools import partial
from types import CodeType
from typing import Any

from grader.answers.imports import is_allowed, progress_modules, refusal
from grader.answers.needs import Needs, Usage
from grader.answers.search import Answers
from grader.answers.statements import Broken, Statement, compiled
from grader.protocol.callee import describe_skip
from grader.protocol.messages import Skipped
from grader.release.selfcheck.guard import Guard
from grader.system.timer import TimeUp


class Replay:
    """Runs what the answers need once more, by the grader's rules, in a namespace of its own.

    That is done only if the grader would run it differently: it goes on after an error in a cell,
    it refuses some packages, and it removes a variable that hides a built-in.
    """

    def __init__(
        self,
        live: Answers,
        needs: Needs,
        needed: dict[Statement, Usage],
        not_run: Collection[Statement],
        rules: dict[str, Any],
        always: bool = False,
    ) -> None:
        self.answers, self.needs, self.statements, self.rules = live, needs, list(needed), rules
        self.skipped: dict[Statement, Skipped] = {}
        self._bars = progress_modules()
        own = (usage for key, usage in needed.items() if not live.is_stub(key.node))
        bound = {name for usage in own for name in usage.binds}
        differs = (key in not_run or self._is_forbidden(key.node) for key in needed)
        if not (always or any(differs) or bound & vars(builtins).keys()):
            return
        # What no statement is known to bind, as after `%run other.ipynb`, is taken as it is.
        given = {
            name: value for name, value in live.namespaces["__main__"].items() if name not in bound
        }
        given["__builtins__"] = vars(builtins) | {"__import__": self._import}
        self.answers = Answers(live.stubs, {"__main__": given})
        self.answers.look("__main__")
        self.answers.checked = live.checked
        for statement in needed:
            self._run(statement)
        for statement in self.answers.retries():
            self._run(statement)
        self.answers.settle()

    def _is_forbidden(self, node: ast.stmt) -> bool:
        parts = list(ast.walk(node))
        modules = [part.module or "" for part in parts if isinstance(part, ast.ImportFrom)]
        modules += [
            name.name for part in parts if isinstance(part, ast.Import) for name in part.names
        ]
        return not all(is_allowed(module, self.rules["packages"]) for module in modules)

    def _import(self, name: str, *details: Any) -> Any:
        """Import as the grader does, where the student's own modules get silent bars too."""
        if not (name in self._bars or is_allowed(name, self.rules["packages"])):
            raise refusal(name)
        real = {bar: sys.modules[bar] for bar in self._bars if bar in sys.modules}
        sys.modules.update(self._bars)
        try:
            return __import__(name, *details)
        finally:
            for bar in self._bars:
                del sys.modules[bar]
            sys.modules.update(real)

    def _run(self, statement: Statement) -> None:
        cell, module, node = statement
        if not self.answers.should_run(statement):
            return
        try:
            if isinstance(node, Broken):
                raise node.error
            code = compiled(node, getattr(node, "file", f"<cell {cell}>"))
            execute = _run_apart if getattr(node, "is_apart", False) else eval
            run = partial(execute, code, self.answers.namespaces[module])
            Guard(self.rules["top_level_seconds"]).run(run)
        except (Exception, SystemExit, TimeUp) as error:
            self.skipped[statement] = describe_skip(statement.place, error)
            self.answers.note_failure(statement, error)
        else:
            self.skipped.pop(statement, None)
            self.answers.note_success(statement)
        self.answers.look(module, after=node)


def _run_apart(script: CodeType, notebook: dict[str, Any]) -> None:
    """As `%run` does: the script has its own variables, and the notebook then gets copies."""
    own = {"__name__": "__main__", "__file__": script.co_filename}
    own["__builtins__"] = notebook["__builtins__"]
    try:
        exec(script, own)
    finally:
        notebook.update(own)
