"""Pictures for the handouts' experiments, made with the standard library alone."""

import base64
import math
import zlib
from collections.abc import Container, Iterable, Mapping, Sequence
from dataclasses import dataclass
from html import escape

# Blue, orange, green and pink that colour-blind readers can tell apart.
COLOURS = ("#0072b2", "#d55e00", "#009e73", "#cc79a7")
VISIBLE = {" ": "␣", "\n": "↵", "\t": "⇥"}


@dataclass(frozen=True, repr=False)
class Picture:
    """HTML for a notebook, and the same in plain text for a terminal."""

    html: str
    text: str

    def _repr_html_(self) -> str:
        return self.html

    def __repr__(self) -> str:
        return self.text


def tokens(pieces: Iterable[str], marked: Container[int] = ()) -> Picture:
    """A row of coloured chips. Equal tokens share a colour; those at `marked` are outlined."""
    labels = ["".join(map(_visible, piece)) for piece in pieces]
    chips = "".join(_chip(label, i in marked) for i, label in enumerate(labels))
    return Picture(f'<span style="line-height:2">{chips}</span>', "|".join(labels))


def table(header: Sequence[str], rows: Iterable[Sequence[object]]) -> Picture:
    """A table whose cells are pictures, strings or numbers."""
    html, text = "", []
    for tag, row in [("th", header), *(("td", row) for row in rows)]:
        if cells := [_picture(cell) for cell in row]:
            style = "text-align:left;vertical-align:middle;padding:4px 10px;max-width:none"
            html += "<tr>"
            html += "".join(f'<{tag} style="{style}">{cell.html}</{tag}>' for cell in cells)
            html += "</tr>"
            text.append("   ".join(cell.text for cell in cells))
    style = "margin:0;font-size:inherit;table-layout:auto"
    return Picture(f'<table style="{style}">{html}</table>', "\n".join(text))


def bars(
    rows: Iterable[tuple[object, float]], marked: Container[int] = (), scale: float = 0
) -> Picture:
    """A bar for each label and value, orange at `marked`. A value of `scale` fills the width."""
    rows = list(rows)
    longest = max([scale, *(value for _, value in rows)]) or 1
    html, text = "", []
    for i, (label, value) in enumerate(rows):
        name = _picture(label)
        colour = COLOURS[1] if i in marked else COLOURS[0]
        html += (
            '<div style="display:table-row;white-space:nowrap">'
            f'<div style="display:table-cell;text-align:right;padding-right:8px">{name.html}</div>'
            f'<span style="display:inline-block;width:{round(140 * value / longest)}px;'
            f'height:12px;background-color:{colour}"></span>&nbsp;{value:g}</div>'
        )
        text.append(f"{name.text}: {value:g}")
    return Picture(html, ", ".join(text))


def plot(lines: Mapping[str, Sequence[tuple[float, float]]], x_label: str, y_label: str) -> Picture:
    """A line through each named list of points. The y axis starts at 0."""
    xs, ys = zip(*(point for points in lines.values() for point in points))
    x_ticks, y_ticks = _ticks(min(xs), max(xs)), _ticks(0, max(ys))
    left, right, top, bottom = 64, 580, 20 + 18 * len(lines), 310

    def across(x: float) -> int:
        return round(left + (right - left) * (x - x_ticks[0]) / (x_ticks[-1] - x_ticks[0]))

    def up(y: float) -> int:
        return round(bottom - (bottom - top) * y / y_ticks[-1])

    shapes = [
        '<rect width="600" height="360" fill="white"/>',
        _label((left + right) // 2, 350, x_label),
        f'<g transform="rotate(-90)">{_label(-(top + bottom) // 2, 18, y_label)}</g>',
        *(_label(across(x), bottom + 18, f"{x:g}") for x in x_ticks),
        *(_label(left - 8, up(y) + 4, f"{y:g}", "end") for y in y_ticks),
        *(f'<path d="M{left} {up(y)}H{right}" stroke="#ddd"/>' for y in y_ticks),
    ]
    text = [f"{y_label}, by {x_label}"]
    for i, (name, points) in enumerate(lines.items()):
        colour = COLOURS[i % len(COLOURS)]
        path = " ".join(f"{across(x)},{up(y)}" for x, y in points)
        shapes += [
            f'<polyline points="{path}" fill="none" stroke="{colour}" stroke-width="2"/>',
            *(f'<circle cx="{across(x)}" cy="{up(y)}" r="3" fill="{colour}"/>' for x, y in points),
            f'<g fill="{colour}">{_label(right, 20 + 18 * i, f"● {name}", "end")}</g>',
        ]
        text.append(f"{name}: " + ", ".join(f"{y:g} at {x:g}" for x, y in points))
    svg = (
        '<svg xmlns="http://www.w3.org/2000/svg" width="600" height="360" '
        f'font-family="sans-serif" font-size="13">{"".join(shapes)}</svg>'
    )
    # Jupyter strips inline SVG from a reopened notebook, but keeps an image.
    source = "data:image/svg+xml;base64," + base64.b64encode(svg.encode("utf-8")).decode("ascii")
    image = f'<img src="{source}" alt="{escape(". ".join(text))}" style="max-width:100%">'
    return Picture(image, "\n".join(text))


def stack(*parts: object) -> Picture:
    """Pictures and paragraphs, one under another."""
    pictures = [_picture(part) for part in parts]
    return Picture(
        "".join(f'<div style="margin:8px 0">{picture.html}</div>' for picture in pictures),
        "\n".join(picture.text for picture in pictures),
    )


def _picture(part: object) -> Picture:
    if isinstance(part, Picture):
        return part
    # The span keeps Jupyter from reading the text between two dollar signs as mathematics.
    html = escape(str(part)).replace("$", "<span>$</span>")
    return Picture(html.replace("  ", " &nbsp;"), str(part))


def _visible(character: str) -> str:
    return VISIBLE.get(character, character if character.isprintable() else ascii(character)[1:-1])


def _chip(label: str, marked: bool) -> str:
    hue = zlib.crc32(label.encode("utf-8")) % 360
    chip = (
        '<span style="display:inline-block;margin:1px;padding:0 3px;border:1px solid #999;'
        "border-radius:4px;line-height:1.5;font-family:monospace;color:#000;"
        f'background-color:hsl({hue},80%,85%)">{_picture(label).html}</span>'
    )
    # A border with no colour takes the text's, so it shows in a light theme and in a dark one.
    outline = "display:inline-block;margin:1px;border:2px solid;border-radius:6px;line-height:1.5"
    return f'<span style="{outline}">{chip}</span>' if marked else chip


def _label(x: int, y: int, text: str, anchor: str = "middle") -> str:
    return f'<text x="{x}" y="{y}" text-anchor="{anchor}">{escape(text)}</text>'


def _ticks(low: float, high: float) -> list[float]:
    """A few round numbers that reach from `low` to `high`."""
    high = high if high > low else low + 1
    unit = 10.0 ** math.floor(math.log10((high - low) / 8))
    step = next(unit * size for size in (1, 2, 5, 10) if (high - low) / (unit * size) <= 8)
    return [step * i for i in range(math.floor(low / step), math.ceil(high / step) + 1)]
