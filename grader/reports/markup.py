"""A student's Markdown, formulas, HTML and pictures, as HTML in which nothing can run or load."""

import base64
import re
from collections.abc import Mapping
from contextlib import suppress
from functools import cache, lru_cache
from typing import Any
from urllib.parse import unquote

import nh3
from markdown_it import MarkdownIt
from markupsafe import Markup, escape

from grader.reports.text import readable
from grader.result import Cell, Output

MAX_MARKUP = 100_000  # characters of Markdown in one notebook or answer; more is shown as typed
MAX_FORMULA = 5000
MAX_PICTURES = 16 * 2**20  # characters of pasted pictures in one cell

_TEXT = """a b blockquote br caption center code dd del div dl dt em font h1 h2 h3 h4 h5 h6 hr i img
ins kbd li mark ol p pre s small span strong sub sup table tbody td tfoot th thead tr tt u ul"""
_MATH = """math menclose merror mfrac mi mmultiscripts mn mo mover mpadded mprescripts mroot mrow
mspace msqrt mstyle msub msubsup msup mtable mtd mtext mtr munder munderover"""
_LAYOUT = """accent columnalign display displaystyle fence form linethickness mathvariant
movablelimits separator stretchy"""
_TAGS, _MATH_TAGS, _MATH_ATTRIBUTES = (set(names.split()) for names in (_TEXT, _MATH, _LAYOUT))
# No links, classes, ids or styles, so a student's HTML cannot pose as a part of the page.
_ATTRIBUTES = {"img": {"src", "alt"}, "ol": {"start"}, "mspace": {"width"}}
_ATTRIBUTES |= {cell: {"colspan", "rowspan"} for cell in ("td", "th")}
_ATTRIBUTES |= dict.fromkeys(_MATH_TAGS - {"mspace"}, _MATH_ATTRIBUTES)
_INLINE_PICTURE = re.compile(r"data:image/(png|jpeg|gif|webp|svg\+xml);base64,[A-Za-z0-9+/=]+")
_TAG_START = re.compile(r"<(/?([a-zA-Z][^\s/>]*)|!--)?")
_MACRO = re.compile(r"\\(def|let|(re)?new[a-z]+|Declare)")  # a few lines of these can take for ever


def is_affordable(cells: list[Cell]) -> bool:
    """Markdown fills in a table's short rows, so a few characters can ask for a vast grid."""
    texts = [_INLINE_PICTURE.sub("", cell.source) for cell in cells if not cell.is_code]
    texts += [each.content for cell in cells for each in cell.outputs if "markdown" in each.kind]
    lines = (text.count("\n") + text.count("\r") for text in texts)
    return sum(len(text) + text.count("|") * n for text, n in zip(texts, lines)) <= MAX_MARKUP


def prose(cell: Cell) -> Markup:
    """A text cell, as Jupyter shows it."""
    addresses = {name: address(picture) for name, picture in cell.pictures.items()}

    def set_aside(picture: re.Match[str]) -> str:  # Colab pastes a picture into the text itself
        addresses[name := f"pasted:{len(addresses)}"] = picture[0]
        return name

    source = _INLINE_PICTURE.sub(set_aside, cell.source)
    return _cleaned(_from_markdown(source), addresses) if addresses else markdown(source)


@lru_cache(maxsize=256)  # most of a notebook's cells are the handout's, the same for everyone
def markdown(source: str) -> Markup:
    return _cleaned(_from_markdown(source), {})


def html(source: str) -> Markup:
    """An output such as a DataFrame's table."""
    return _cleaned(source, {})


def address(picture: Output) -> str:
    """For an `img`, in which even an SVG can neither run nor load anything."""
    is_text = picture.content.lstrip().startswith("<")
    data = base64.b64encode(picture.content.encode()).decode() if is_text else picture.content
    return f"data:{picture.kind};base64,{''.join(data.split())}"


def _cleaned(source: str, addresses: Mapping[str, str]) -> Markup:
    room = MAX_PICTURES

    def keep(tag: str, attribute: str, value: str) -> str | None:
        nonlocal room
        if attribute == "src":
            value = addresses.get(unquote(value).removeprefix("./"), value)
            room -= len(value)
            return value if room > 0 and _INLINE_PICTURE.fullmatch(value) else None
        return value

    cleaned = nh3.clean(
        readable(source),
        tags=_TAGS | _MATH_TAGS,
        attributes=_ATTRIBUTES,
        attribute_filter=keep,
        url_schemes={"data", "attachment", "pasted"},
        link_rel=None,
    )
    return Markup(readable(cleaned))  # again, since `&#x202e;` has become a character


def _from_markdown(source: str) -> str:
    return str(_markdown().render(source))


@cache
def _markdown() -> MarkdownIt:
    from mdit_py_plugins.amsmath import amsmath_plugin
    from mdit_py_plugins.dollarmath import dollarmath_plugin

    def typed_html(_: Any, tokens: Any, index: int, *__: Any) -> str:
        """An unknown tag stays text: an answer may well be about `</w>` or `<script>`."""
        return _TAG_START.sub(
            lambda tag: (
                tag[0] if tag[1] == "!--" or (tag[2] or "").lower() in _TAGS else escape(tag[0])
            ),
            tokens[index].content,
        )

    def picture(renderer: Any, tokens: Any, index: int, *rest: Any) -> str:
        """One that cannot be shown leaves its address, so that the marker knows of it."""
        source = tokens[index].attrs["src"]
        return str(Markup('<img src="{}" alt="[picture: {}]">').format(source, source[:200]))

    def link_end(_: Any, tokens: Any, index: int, *__: Any) -> str:
        start = next(token for token in reversed(tokens[:index]) if token.type == "link_open")
        is_bare = start.markup == "autolink"
        return (
            "</a>"
            if is_bare
            else str(Markup("</a> <small>({})</small>").format(start.attrs["href"]))
        )

    parser = MarkdownIt("js-default", {"html": True})
    parser.use(dollarmath_plugin, allow_labels=False, double_inline=True, renderer=_formula)
    parser.use(amsmath_plugin, renderer=lambda source: _formula(source, {"display_mode": True}))
    rules = {"html_block": typed_html, "html_inline": typed_html}
    for name, rule in (rules | {"image": picture, "link_close": link_end}).items():
        parser.add_render_rule(name, rule)
    return parser


def _formula(source: str, options: dict[str, Any]) -> str:
    """MathML, which browsers draw themselves. What cannot be converted stays as it was typed."""
    from latex2mathml.converter import convert

    with suppress(Exception):
        if len(source) <= MAX_FORMULA and not _MACRO.search(source):
            source = re.sub(r"\\(begin|end)\{equation\*?\}", "", source)
            return convert(source, display="block" if options["display_mode"] else "inline")
    return str(Markup("<code>${}$</code>").format(source))
