"""Self-contained HTML pages. Their policy lets nothing load, and only our own script run."""

import base64
import hashlib
import os
import re
import statistics
from collections.abc import Iterable
from functools import cache, lru_cache
from urllib.parse import quote

from jinja2 import Environment, PackageLoader, StrictUndefined
from markdown_it import MarkdownIt
from markupsafe import Markup, escape

from grader.reports.comparison import compare
from grader.reports.findings import caveat, charged_once, findings, headline
from grader.reports.grade import Grade
from grader.reports.summary import Summary
from grader.reports.text import visible
from grader.result import Result

MAX_MARKDOWN = 100_000  # characters of prose in one notebook; more is shown as it was typed
MAX_CACHED = 100_000  # characters of a code cell whose HTML is kept for the next student
_MARKDOWN = MarkdownIt("js-default").disable(["link", "image", "autolink", "reference"])


def student_report(result: Result, grade: Grade | None = None) -> str:
    """`report.html`: what the student may see, with the final grade if there is one."""
    return _render("report.html", result=result.for_student(), grade=grade)


def work_page(result: Result) -> str:
    """`work.html`: the cells that were graded, without outputs, links or images."""
    prose = [cell.source for cell in result.cells if not cell.is_code]
    # Markdown fills in a table's short rows, so a few characters can ask for a vast grid.
    size = sum(
        len(text) + text.count("|") * (text.count("\n") + text.count("\r")) for text in prose
    )
    return _render("work.html", result=result, use_markdown=size <= MAX_MARKDOWN)


def class_page(assignment_title: str, rows: Iterable[tuple[Result, Grade]]) -> str:
    """`index.html`: the class, for the instructor."""
    summary = Summary()
    for result, grade in rows:
        summary.add(result, grade)
    return _render("class.html", title=assignment_title, summary=summary)


def _render(template: str, **context: object) -> str:
    return _environment().get_template(template).render(context)


@cache
def _environment() -> Environment:
    loader = PackageLoader("grader.reports")
    environment = Environment(
        loader=loader,
        autoescape=True,
        finalize=lambda value: visible(value) if type(value) is str else value,
        undefined=StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
        auto_reload=False,
    )
    for name, file in {"style": "style.css", "script": "table.js"}.items():
        source = loader.get_source(environment, file)[0]
        digest = base64.b64encode(hashlib.sha256(source.encode()).digest()).decode()
        environment.globals |= {name: Markup(source), f"{name}_hash": digest}
    for function in (caveat, charged_once, compare, findings, headline, statistics.median):
        environment.filters[function.__name__] = function
    environment.filters |= {
        "number": lambda number: f"{round(number, 2):.10g}",
        "folder": lambda student: f"students/{quote(os.fsencode(student), safe='')}",
        "numbered": lambda text: (_numbered if len(text) > MAX_CACHED else _numbered_cached)(text),
        "markdown": _markdown,
        "definitions": lambda source: re.findall(r"\n(?:def|class) (\w+)", f"\n{source}"),
    }
    return environment


def _numbered(source: str) -> Markup:
    """Source with an empty element at the start of each line, for the style sheet to number."""
    text = str(escape(visible(source.rstrip().replace("\r\n", "\n"))))
    return Markup("<i></i>" + text.replace("\n", "\n<i></i>"))


# Most of a notebook's cells are the handout's, the same for everyone.
_numbered_cached = lru_cache(maxsize=128)(_numbered)


@lru_cache(maxsize=256)
def _markdown(source: str) -> Markup:
    return Markup(visible(_MARKDOWN.render(source)))
