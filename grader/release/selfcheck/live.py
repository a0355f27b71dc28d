"""Following the cells that a student runs, so that `check` finds the same answers as the grader."""

import ast
import builtins
import re
import time
import traceback
import warnings
from types import FrameType
from typing import Any

from grader.answers.needs import Needs, Usage
from grader.answers.search import Answers, Stub
from grader.answers.statements import Broken, Statement, defined_name, register, statements_of
from grader.protocol.callee import Callee
from grader.release.selfcheck.direct import DIRECT
from grader.release.selfcheck.own_scripts import with_script_inlined
from grader.release.selfcheck.replay import Replay

_LEAVES_PYTHON = re.compile(r"\b(open|urlopen|urlretrieve|read_text|read_bytes|input)\((.*)")
_WRITES = re.compile(r"""(?:open\(['"]|%%writefile +)([^'"\n]+)(?:['"], *['"]w|$)""", re.MULTILINE)
_EARLIER_OUTPUT = re.compile(r"_{1,3}|_\d+|Out")


class LiveNotebook:
    def __init__(self, notebook: dict[str, Any], stubs: dict[str, Stub], rules: dict[str, Any]):
        self.notebook, self.rules = notebook, rules
        self.answers = Answers(stubs, {"__main__": notebook})
        self.cells: list[tuple[str, str]] = []  # the label and source of each that has been run
        self._history: dict[object, list[Statement]] = {}  # the latest version of each cell
        self._running: list[Statement] = []  # those of the latest cell
        self._not_run: set[Statement] = set()
        self._slow: set[int] = set()
        self._binders: list[ast.stmt | None] = [None]  # the statements that may bind an answer
        self._replay: Replay | None = None
        self._started = time.process_time()
        if "get_ipython" in notebook:
            shell = notebook["get_ipython"]()
            self._translate = shell.input_transformer_manager.transform_cell
            for source in notebook.get("In", [])[:-1]:  # those that ran before the set-up cell
                self._add_cell(source, source)
            shell.ast_transformers.append(self)
            shell.events.register("pre_run_cell", self._before_cell)
            shell.events.register("post_run_cell", self._after_cell)
            vars(builtins)["__look__"] = lambda n: self.answers.look("__main__", self._binders[n])

    def visit(self, cell: ast.Module) -> ast.Module:
        """IPython's hook before a cell runs: look for answers around each statement with one."""
        statements, cell.body = cell.body, []
        for statement in statements:
            words = {getattr(node, "name", getattr(node, "id", "")) for node in ast.walk(statement)}
            if isinstance(statement, ast.Expr) or not words & self.answers.stubs.keys():
                cell.body.append(statement)
            else:  # the first look is for an answer from `%run`, which a stub may now replace
                before, after = ast.parse(f"__look__(0); __look__({len(self._binders)})").body
                cell.body += [before, statement, after]
                self._binders.append(statement)
        return cell

    def _before_cell(self, info: Any) -> None:
        """A cell counts from its start, since it may hold both an answer and its check."""
        source = info.raw_cell.lstrip("\n")  # IPython does not count leading blank lines
        self._running = self._add_cell(getattr(info, "cell_id", None) or source, source)

    def _after_cell(self, result: Any) -> None:
        if time.process_time() - self._started > self.rules["top_level_seconds"]:
            self._slow.add(len(self.cells) - 1)
        self._started = time.process_time()
        if error := result.error_before_exec or result.error_in_exec:
            steps = traceback.walk_tb(error.__traceback__)
            reached = [0, *(line for frame, line in steps if frame.f_locals is self.notebook)][-1]
            self._not_run |= {key for key in self._running if (key.node.end_lineno or 0) >= reached}

    def _add_cell(self, identity: object, source: str) -> list[Statement]:
        index, first_line = len(self.cells), source.strip().partition("\n")[0]
        self.cells.append((f"the cell `{first_line[:40]}`", source))
        register(f"<cell {index}>", source)
        with warnings.catch_warnings(record=True):  # IPython has shown them already
            as_written = statements_of(index, "__main__", source, self._translate)
            statements = list(map(with_script_inlined, as_written))
        # The version with a syntax error is the one in the notebook now, so earlier ones are gone.
        broken = {defined_name(node) for _, _, node in statements if isinstance(node, Broken)}
        for earlier in self._history.values() if broken - {None} else ():
            earlier[:] = [key for key in earlier if (defined_name(key.node) or "") not in broken]
        # Jupyter has run a script's lines, but has not defined the function that stands for it.
        self._not_run |= {key for key in statements if hasattr(key.node, "script")}
        self._history.pop(identity, None)
        self._history[identity] = statements
        if first_line.startswith("%%timeit"):  # Jupyter forgets its definitions
            self._not_run.update(statements)
        return statements

    def as_graded(self) -> Replay:
        """The answers as the grader will find them. Tells the student of what differs here."""
        self.answers.look("__main__")
        for name, answer in self.answers.found.items():
            if self.notebook.get(name) is not answer and name in self.answers.written:
                print(f"Note: the stub, a variable or an import had taken over the name `{name}`.")
                print("It is your last answer again, as it will be for the grader.")
        self.answers.settle()
        history = [statement for cell in self._history.values() for statement in cell]
        replay = Replay(self.answers, Needs(history, self.answers.is_stub), self.rules)
        if not (self._replay and replay.repeats(self._replay)):
            if replay.may_differ(self._not_run):
                replay.run()
            self._replay = replay
        for statement, usage in replay.needed.items():
            for name in usage.binds & vars(builtins).keys():
                if not callable(self.notebook.get(name, print)):
                    print(f"Note: your variable `{name}` hides Python's own `{name}`. Rename it.")
            if warning := self._warning(statement, usage):
                print(
                    f"Warning: your answers depend on {self.cells[statement.cell][0]}.\n{warning}"
                )
        return self._replay

    def spare_copy(self) -> tuple[Callee, dict[str, str]]:
        """The answers in a namespace that may be spoilt, and the source of each of their files."""
        assert self._replay
        copy = Replay(self.answers, self._replay.needs, self.rules).run()
        sources = {f"<cell {index}>": source for index, (_, source) in enumerate(self.cells)}

        def locate(frame: FrameType) -> str | None:
            is_theirs = frame.f_globals.get("__name__") == self.notebook.get("__name__")
            return frame.f_code.co_filename if is_theirs else None

        return Callee(DIRECT, copy.found, [], locate), sources

    def _warning(self, statement: Statement, usage: Usage) -> str:
        """What the grader may not manage, though it works here."""
        if isinstance(statement.node, ast.FunctionDef | ast.ClassDef | ast.Import | ast.ImportFrom):
            return ""
        if statement.cell in self._slow and "(" in ast.unparse(statement.node):
            return f"The grader stops such code after {self.rules['top_level_seconds']:g} s."
        is_assignment = isinstance(statement.node, ast.Assign | ast.AnnAssign)
        if is_assignment and any(map(_EARLIER_OUTPUT.fullmatch, usage.reads)):
            return "The grader keeps no cell's output in `_` or `Out`. Give that value a name."
        found = _LEAVES_PYTHON.search(ast.unparse(statement.node))
        written = [name for _, source in self.cells for name in _WRITES.findall(source)]
        if found and not any(name in found[2] for name in [*self.rules["data"], *written]):
            return "The grader has no network or keyboard, and only the files that you hand in."
        return ""
