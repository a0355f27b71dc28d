"""What each cell prints and draws, as Jupyter would show it. Kept only for marking by hand."""

import ast
import base64
import builtins
import io
import sys
from collections import Counter
from collections.abc import Callable
from typing import Any

from grader.kernel import figures
from grader.protocol.display import (
    LEFT_OUT,
    MOST_BYTES,
    MOST_FIGURES,
    MOST_IN_A_CELL,
    MOST_IN_ONE,
    MOST_PRINTED,
    NOTE,
    Bundle,
    richest,
)
from grader.protocol.messages import Shown

MOST_PIXELS = 1600  # along a figure's longer side


class Outputs(io.BufferedIOBase):
    """Collects one cell's outputs at a time. It is also the buffer under `sys.stdout`.

    The cells of answers have limits apart from the rest, so no other cell can crowd them out.
    """

    def __init__(self, shell: Any, tell: Callable[[Shown], None], answers: list[int]) -> None:
        self._format, self._tell, self._answers = shell.display_formatter.format, tell, answers
        self._bytes: Counter[bool] = Counter()  # by whether the cell is an answer's
        self._figures: Counter[bool] = Counter()
        self.seconds: dict[bool, float] = {True: 0, False: 0}  # spent on drawing
        self.start(0)
        sys.stdout, sys.stderr = (
            io.TextIOWrapper(self, "utf-8", "replace", write_through=True)  # type: ignore[type-var]
            for _ in range(2)
        )
        shell.display_pub.publish = self._publish
        shell.display_pub.clear_output = lambda *_, **__: self.start(self._cell)
        special = shell.display_formatter.ipython_display_formatter
        special.for_type_by_name("matplotlib.figure", "Figure", self._add_figure)
        figures.keep = self._add_figure
        vars(builtins)["__show__"] = self._hold

    def start(self, cell: int) -> None:
        self._cell, self.is_answer = cell, cell in self._answers
        self._items: list[Any] = []  # printed bytes, bundles, and figures that are not drawn yet
        self._shown_as: dict[object, Bundle] = {}  # the bundles that have a `display_id`
        self._value: object = None
        self._printed, self._is_cut = 0, False

    def writable(self) -> bool:
        return True

    def fileno(self) -> int:
        return 1

    def close(self) -> None:
        """It outlives any stream that is wrapped around it."""

    def write(self, data: Any) -> int:
        if self._printed < MOST_PRINTED:
            if not (self._items and isinstance(self._items[-1], bytearray)):
                self._items.append(bytearray())
            text = self._items[-1]
            line = text.rfind(b"\n") + 1
            text += data[: MOST_PRINTED - self._printed]
            # Only the last state of a progress bar counts against the limit.
            overwritten = max(text[line:].partition(b"\n")[0].rstrip(b"\r").rfind(b"\r"), 0)
            del text[line : line + overwritten]
            self._printed -= overwritten
        self._printed += len(data)
        return len(data)

    @property
    def needs_drawing(self) -> bool:
        return self._value is not None or any(map(_is_figure, self._items))

    def draw(self) -> None:
        """The slow part, which runs the student's code: the cell's value, and its figures."""
        if self._value is not None and (bundle := self._format(self._value)[0]):
            self._add(bundle)
        self._value = None
        for index, item in enumerate(self._items):
            if _is_figure(item):
                self._figures[self.is_answer] += 1
                dpi = min(100, MOST_PIXELS / max(item.get_size_inches()))
                item.savefig(png := io.BytesIO(), format="png", dpi=dpi, bbox_inches="tight")
                self._items[index] = {"image/png": png.getvalue()}

    def send(self) -> None:
        """Send what fits within the limits, and say so if that is not all."""
        is_cut = self._is_cut or self._printed > MOST_PRINTED or self.needs_drawing
        for item in self._items:
            if isinstance(item, bytearray):
                item = {"text/plain": item.decode(errors="replace")}
            if isinstance(item, dict) and (found := richest(item)):
                kind, content = found
                text = content if isinstance(content, str) else base64.b64encode(content).decode()
                if len(text) > min(MOST_IN_ONE, MOST_BYTES - self._bytes[self.is_answer]):
                    is_cut = True
                else:
                    self._bytes[self.is_answer] += len(text)
                    self._tell(Shown(self._cell, kind, text))
        if is_cut:
            self._tell(Shown(self._cell, NOTE, LEFT_OUT))
        self.start(self._cell)

    def _publish(self, data: Bundle, *_: object, transient: Any = None, **options: object) -> None:
        name = (transient or {}).get("display_id")
        if options.get("update") and name in self._shown_as:
            self._shown_as[name].clear()
            self._shown_as[name].update(data)
        else:
            self._shown_as[name] = bundle = dict(data)
            self._add(bundle)

    def _hold(self, value: object) -> None:
        is_ours = str(type(value).__module__).startswith("grader.")  # as Otter's stand-in is
        self._value = None if value is ... or is_ours else value  # `...` is a placeholder

    def _add(self, item: object) -> None:
        if len(self._items) < MOST_IN_A_CELL:
            self._items.append(item)
        else:
            self._is_cut = True

    def _add_figure(self, figure: Any) -> None:
        waiting = list(filter(_is_figure, self._items))
        if figure in waiting or not (figure.axes or figure.images):
            return
        if self._figures[self.is_answer] + len(waiting) < MOST_FIGURES:
            self._add(figure)
        else:
            self._is_cut = True


def showing_its_value(node: ast.stmt) -> ast.stmt:
    """A cell's last statement: `table.head()` becomes `__show__(table.head())`."""
    if not isinstance(node, ast.Expr):
        return node
    call = ast.Call(ast.Name("__show__", ast.Load()), [node.value], [])
    return ast.fix_missing_locations(ast.copy_location(ast.Expr(call), node))


def _is_figure(item: object) -> bool:
    return not isinstance(item, bytearray | dict)
