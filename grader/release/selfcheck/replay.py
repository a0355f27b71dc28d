"""The answers as the grader will find them, where the notebook's own state would mislead."""

import ast
import builtins
import sys
from collections.abc import Collection
from functools import partial
from itertools import chain
from types import CodeType
from typing import Any

from grader.answers.imports import is_allowed, progress_modules, refusal
from grader.answers.needs import Needs
from grader.answers.search import Answers
from grader.answers.statements import Broken, Statement, compiled, imported_modules
from grader.protocol.callee import describe_skip
from grader.protocol.messages import Skipped
from grader.release.selfcheck.guard import Guard
from grader.system.timer import TimeUp


class Replay:
    """Runs what the answers need once more, by the grader's rules, in a namespace of its own."""

    def __init__(self, live: Answers, needs: Needs, rules: dict[str, Any]) -> None:
        self.answers, self.needs, self.rules = live, needs, rules  # `live` is replaced by `run`
        self.needed = needs.of(live.stubs)
        self.skipped: dict[Statement, Skipped] = {}
        own = (usage for key, usage in self.needed.items() if not live.is_stub(key.node))
        self._bound = {name for usage in own for name in usage.binds}
        self._bars, self._found = progress_modules(), dict(live.found)

    def repeats(self, earlier: "Replay") -> bool:
        """Whether both start from the same statements and the same answers."""
        are_kept = (earlier._found.get(name) is answer for name, answer in self._found.items())
        return list(self.needed) == list(earlier.needed) and all(are_kept)

    def may_differ(self, not_run: Collection[Statement]) -> bool:
        """The grader goes on after an error, refuses some packages, and restores built-ins."""
        differs = (key in not_run or self._is_forbidden(key.node) for key in self.needed)
        return any(differs) or bool(self._bound & vars(builtins).keys())

    def run(self) -> Answers:
        live, notebook = self.answers, self.answers.namespaces["__main__"]
        # What no statement is known to bind, as after `%run other.ipynb`, is taken as it is.
        given = {name: value for name, value in notebook.items() if name not in self._bound}
        given["__builtins__"] = vars(builtins) | {"__import__": self._import}
        self.answers = Answers(live.stubs, {"__main__": given})
        self.answers.look("__main__")
        self.answers.checked = live.checked
        for statement in chain(self.needed, self.answers.retries()):
            self._run(statement)
        self.answers.settle()
        return self.answers

    def _is_forbidden(self, node: ast.stmt) -> bool:
        return not all(is_allowed(name, self.rules["packages"]) for name in imported_modules(node))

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
                sys.modules.pop(bar, None)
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
