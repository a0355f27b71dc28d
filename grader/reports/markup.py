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
from markdown_it.token import Token
from markupsafe import Markup, escape

from grader.reports.text import readable
from grader.result import Cell, Output

MAX_MARKUP = 100_000  # characters of Markdown in one notebook or answer; more is shown as typed
MAX_FORMULA = 5000
MAX_PICTURES = 16 * 2**20  # characters of pasted pictures in one cell

_TEXT = """a b blockquote br caption center code dd del div dl dt em font h1 h2 h3 h4 h5 h6 hr i img
ins kbd li mark ol p pre s small span strong sub sup table tbody td tfoot th thead tr tt u ul"""
_MATH = """math menclose merror mfrac mi mmultiscripts mn mo mover mpadded mphantom mprescripts
mroot mrow mspace msqrt mstyle msub msubsup msup mtable mtd mtext mtr munder munderover"""
_LAYOUT = """accent columnalign display displaystyle fence form linethickness mathvariant
movablelimits notation separator stretchy"""
_TAGS, _MATH_TAGS, _MATH_ATTRIBUTES = (set(names.split()) for names in (_TEXT, _MATH, _LAYOUT))
# No links, classes, ids or styles, so a student's HTML cannot pose as a part of the page.
_ATTRIBUTES = {"img": {"src", "alt"}, "ol": {"start"}, "mspace": {"width"}}
_ATTRIBUTES |= {cell: {"colspan", "rowspan"} for cell in ("td", "th")}
_ATTRIBUTES |= dict.fromkeys(_MATH_TAGS - {"mspace"}, _MATH_ATTRIBUTES)
_INLINE_PICTURE = re.compile(r"data:image/(png|jpeg|gif|webp|svg\+xml);base64,[A-Za-z0-9+/=]+")
_ATTRIBUTE = r"""\s+[\w-]+\s*=\s*(?:"[^"<]*"|'[^'<]*'|[^\s<>"']+)"""  # so `a<b then c>d` is no tag
_IN_HTML = re.compile(
    rf"(?P<dollars>\$\$?)(?P<formula>[^$]+)\1|<!--|</?(?P<tag>\w+)(?:{_ATTRIBUTE})*\s*/?>|<"
)
_SEVERAL_LINES = re.compile(r"\\(begin|end)\{(aligned|eqnarray|gather|gathered|multline)\*?\}")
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
    return _from_markdown(source, addresses) if addresses else markdown(source)


@lru_cache(maxsize=256)  # most of a notebook's cells are the handout's, the same for everyone
def markdown(source: str) -> Markup:
    return _from_markdown(source, {})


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
            value = addresses.get(_name_in(value), value)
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


def _from_markdown(source: str, addresses: Mapping[str, str]) -> Markup:
    return _cleaned(_parser().render(source, {"addresses": addresses}), addresses)


@cache
def _parser() -> MarkdownIt:
    from mdit_py_plugins.amsmath import amsmath_plugin
    from mdit_py_plugins.dollarmath import dollarmath_plugin

    parser = MarkdownIt("js-default", {"html": True})
    parser.use(dollarmath_plugin, allow_labels=False, double_inline=True, renderer=_formula)
    parser.use(amsmath_plugin, renderer=lambda source: _formula(source, {"display_mode": True}))
    rules = {"html_block": _tags, "html_inline": _tags, "image": _picture, "link_close": _link_end}
    for name, rule in rules.items():
        parser.add_render_rule(name, rule)
    return parser


def _tags(_: Any, tokens: list[Token], index: int, __: Any, env: dict[str, Any]) -> str:
    """A tag that would be dropped stays text: an answer may well be about `</w>` or `<script>`."""
    typed = tokens[index].content
    has_picture = any(name in unquote(typed) for name in env["addresses"])
    known = _TAGS if has_picture else _TAGS - {"img"}

    def shown(found: re.Match[str]) -> str:
        if found["formula"]:  # Jupyter draws one inside a `div` too
            return _formula(found["formula"], {"display_mode": found["dollars"] == "$$"})
        is_kept = found[0] == "<!--" or str(found["tag"]).lower() in known
        return found[0] if is_kept else escape(found[0])

    return _IN_HTML.sub(shown, typed)


def _picture(_: Any, tokens: list[Token], index: int, __: Any, env: dict[str, Any]) -> str:
    source = str(tokens[index].attrs["src"])
    is_here = _name_in(source) in env["addresses"]
    form = '<img src="{}">' if is_here else "<code>[a picture that was not handed in: {}]</code>"
    return str(Markup(form).format(source if is_here else source[:200]))


def _link_end(_: Any, tokens: list[Token], index: int, *__: Any) -> str:
    """A link leads nowhere, so its address is spelt out."""
    start = next(tokens[at] for at in range(index, -1, -1) if tokens[at].type == "link_open")
    form = "</a>" if start.markup == "autolink" else "</a> <small>({})</small>"
    return str(Markup(form).format(str(start.attrs["href"])[:200]))


def _name_in(source: str) -> str:
    return unquote(source).removeprefix("./")


def _formula(source: str, options: dict[str, Any]) -> str:
    """MathML, which browsers draw themselves. What cannot be converted stays as it was typed."""
    from latex2mathml.converter import convert

    with suppress(Exception):
        if len(source) <= MAX_FORMULA and not _MACRO.search(source):
            known = re.sub(r"\\(begin|end)\{equation\*?\}", "", source)
            known = _SEVERAL_LINES.sub(r"\\\1{align*}", known)
            formula = convert(known, display="block" if options["display_mode"] else "inline")
            if "<mi>&</mi>" not in formula:  # some other environment
                return formula
    return str(Markup("<code>${}$</code>").format(source))
