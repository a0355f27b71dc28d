"""Self-contained HTML pages. Their policy lets nothing load, and only our own script run."""

import base64
import hashlib
import os
import re
import statistics
from functools import cache, lru_cache
from typing import Any, NamedTuple
from urllib.parse import quote

from jinja2 import Environment, PackageLoader, StrictUndefined
from markupsafe import Markup, escape

from grader.reports import markup
from grader.reports.comparison import compare
from grader.reports.findings import caveat, charged_once, findings, headline, points_of
from grader.reports.grade import Grade
from grader.reports.summary import Summary
from grader.reports.text import readable, visible
from grader.result import Result

MAX_CACHED = 250_000  # characters of a code cell whose HTML is kept for the next student
LONG_CELL = 10_000


class Inlined(NamedTuple):
    """A style sheet or script that a page holds, and the hash by which its policy allows it."""

    source: Markup
    hash: Markup


def student_report(result: Result, grade: Grade | None = None) -> str:
    """`report.html`: what the student may see, with the final grade if there is one."""
    return render("report.html", result=result.for_student(), grade=grade)


def work_page(result: Result, name: str = "") -> str:
    """`work.html`: the cells that were graded, with any outputs that were kept."""
    return render("work.html", result=result, name=name)


def class_page(assignment_title: str, summary: Summary) -> str:
    """`index.html`: the class, for the instructor."""
    return render("class.html", title=assignment_title, summary=summary)


def render(template: str, **context: object) -> str:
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

    @cache
    def inlined(*files: str) -> Inlined:
        source = "".join(loader.get_source(environment, file)[0] for file in files)
        digest = base64.b64encode(hashlib.sha256(source.encode()).digest()).decode()
        return Inlined(Markup(source), Markup(f"'sha256-{digest}'"))

    environment.globals |= {"inlined": inlined, "long_cell": LONG_CELL}
    functions: list[Any] = [caveat, charged_once, compare, findings, headline, points_of]
    functions += [markup.address, markup.html, markup.is_affordable, markup.markdown, markup.prose]
    environment.filters |= {function.__name__: function for function in functions}
    environment.filters |= {
        "number": lambda number: f"{round(number, 2):.10g}",
        "folder": lambda student: f"students/{quote(os.fsencode(student), safe='')}",
        "numbered": lambda text: (_numbered if len(text) > MAX_CACHED else _numbered_cached)(text),
        "median": statistics.median,
        "readable": lambda text: escape(readable(text)),
        "as_printed": _as_printed,
        "definitions": lambda source: re.findall(r"\n(?:def|class) (\w+)", f"\n{source}"),
    }
    return environment


def _numbered(source: str) -> Markup:
    """Source with an empty element at the start of each line, for the style sheet to number."""
    text = str(escape(visible(source.rstrip().replace("\r\n", "\n"))))
    return Markup("<i></i>" + text.replace("\n", "\n<i></i>"))


# Most of a notebook's cells are the handout's, the same for everyone.
_numbered_cached = lru_cache(maxsize=64)(_numbered)


def _as_printed(text: str) -> str:
    """As a terminal leaves it: without colours, and with only the last state of a progress bar."""
    lines = re.sub(r"\x1b\[[\d;]*[A-Za-z]", "", text).split("\n")
    return "\n".join(line.rstrip("\r").rpartition("\r")[2] for line in lines).rstrip()
