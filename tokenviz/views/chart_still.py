"""A Plotly chart of bars, lines or cells as plain SVG, for pages that run no script.

Plotly's own export needs a browser, and its script weighs 5 MB.
"""

import math
import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from html import escape, unescape
from typing import Any

import plotly.graph_objects as go
from plotly.colors import sample_colorscale

from tokenviz.views.palette import SERIES

_WIDTH = 820
_LETTER = 7.2  # a guess at a letter's width, to leave room for labels
_INK, _RULE = "#1c2024", "#dedfe6"

Point = tuple[float, float]


@dataclass(frozen=True)
class _Axis:
    low: float  # on a log axis, a power of ten, as in Plotly
    high: float
    is_log: bool
    ticks: list[tuple[float, str]]

    def share(self, value: float) -> float:
        place = math.log10(max(value, 1e-300)) if self.is_log else value
        return min(max((place - self.low) / (self.high - self.low), 0), 1)


@dataclass(frozen=True)
class _Plot:
    x: _Axis
    y: _Axis
    left: float
    top: float
    width: float
    height: float

    def at(self, x: float, y: float, xref: str | None = None, yref: str | None = None) -> Point:
        across = self.x.share(x) if xref in (None, "x") else x
        up = self.y.share(y) if yref in (None, "y") else y
        return self.left + across * self.width, self.top + (1 - up) * self.height


def can_draw(chart: go.Figure) -> bool:
    """Whether it has one pair of axes, and only numbers on them."""
    return bool(chart.data) and all(
        trace.type in ("bar", "scatter", "heatmap")
        and {trace.xaxis, trace.yaxis} <= {None, "x", "y"}
        and not any(isinstance(value, str) for side in "xy" for value in _values(trace, side))
        and (trace.type != "bar" or chart.layout.barmode not in ("stack", "relative"))
        for trace in chart.data
    )


def svg(chart: go.Figure) -> str:
    layout, height = chart.layout, chart.layout.height or 400
    x, y = _axis(chart, "x"), _axis(chart, "y")
    named = [(n, t) for n, t in enumerate(chart.data) if t.name and t.showlegend is not False]
    named = named if len(chart.data) > 1 and layout.showlegend is not False else []
    left = 20 + _room(y) + 22 * bool(layout.yaxis.title.text)
    is_slanted = _room(x) * len(x.ticks) > _WIDTH - left
    beside = (_room(x) * 0.6 if is_slanted else 0) + 30 + 22 * bool(layout.xaxis.title.text)
    heading = 26 * bool(layout.title.text) + 24 * bool(named)
    on_top = layout.xaxis.side == "top"
    top = heading + (beside if on_top else 16)
    plot = _Plot(x, y, left, top, _WIDTH - left - 50, height - heading - beside - 16)

    parts = [_text((8, 16), layout.title.text, "start"), *_frame(plot, layout, is_slanted)]
    bars = [trace for trace in chart.data if trace.type == "bar"]
    for n, trace in enumerate(chart.data):
        if trace.type == "bar":
            lane = (0, 1) if layout.barmode == "overlay" else (bars.index(trace), len(bars))
            parts += _bars(plot, trace, n, *lane)
        else:
            parts += _line(plot, trace, n) if trace.type == "scatter" else _cells(plot, trace)
    parts += _remarks(plot, layout)
    for n, trace in named:
        parts.append(_box((left, heading - 16), (left + 12, heading - 4), _colour(trace, n, 0)))
        parts.append(_text((left + 17, heading - 10), trace.name, "start"))
        left += 36 + _LETTER * len(_plain(trace.name))
    return (
        f'<svg xmlns="http://www.w3.org/2000/svg" width="{_WIDTH}" height="{height}" '
        f'viewBox="0 0 {_WIDTH} {height}" font-family="sans-serif" font-size="13">'
        f"{_box((0, 0), (_WIDTH, height), '#fff')}{''.join(parts)}</svg>"
    )


def _values(trace: Any, side: str) -> Sequence[Any]:
    if trace[side] is not None:
        return list(trace[side])
    if trace.type == "heatmap":
        return range(len(trace.z[0] if side == "x" else trace.z))
    other = trace["y" if side == "x" else "x"]
    return range(0 if other is None else len(other))


def _is_number(value: Any) -> bool:
    return value is not None and math.isfinite(value)


def _axis(chart: go.Figure, side: str) -> _Axis:
    given = chart.layout[f"{side}axis"]
    is_log = given.type == "log"
    values = [0.0] if given.rangemode == "tozero" else []
    for trace in chart.data:
        own = list(filter(_is_number, _values(trace, side)))
        if trace.type == "bar" and (trace.orientation == "h") == (side == "x"):
            own += [0, max(own, default=0) * 1.08]
        elif trace.type != "scatter":
            own = [value + half for value in own for half in (-0.5, 0.5)]
        values += own
    values = [math.log10(value) for value in values if value > 0] if is_log else values
    low, high = min(values, default=0), max(values, default=1)
    margin = (high - low) * 0.04 or 0.5
    low, high = low - margin * bool(low), high + margin
    low, high = given.range or ((high, low) if given.autorange == "reversed" else (low, high))
    least, most = sorted((low, high))
    if given.tickvals is not None:
        marks = list(given.tickvals)
    elif is_log:
        powers = range(math.floor(least), math.ceil(most) + 1)
        steps = (1, 2, 5) if most - least < 3 else (1,)
        marks = [step * 10.0**power for power in powers for step in steps]
    else:
        unit = 10.0 ** math.floor(math.log10((most - least) / 7))
        gap = next(unit * step for step in (1, 2, 5, 10) if unit * step >= (most - least) / 7)
        marks = [gap * n for n in range(math.ceil(least / gap), math.floor(most / gap) + 1)]
    style = ".0%" if "%" in (given.tickformat or "") else ",.10g"
    before, after = given.tickprefix or "", given.ticksuffix or ""
    names = given.ticktext or [f"{before}{mark:{style}}{after}" for mark in marks]
    ticks = [
        (mark, name)
        for mark, name in zip(marks, names, strict=False)
        if least <= (math.log10(mark) if is_log else mark) <= most
    ]
    return _Axis(low, high, is_log, [] if given.showticklabels is False else ticks)


def _room(axis: _Axis) -> float:
    return _LETTER * max((len(_plain(name)) for _, name in axis.ticks), default=0)


def _frame(plot: _Plot, layout: Any, is_slanted: bool) -> Iterator[str]:
    on_top = layout.xaxis.side == "top"
    edge = plot.top - 12 if on_top else plot.top + plot.height + 14
    for value, name in plot.x.ticks:
        ends = [plot.at(value, up, yref="paper") for up in (0, 1)]
        yield _stroke(ends, _RULE, 1) if layout.xaxis.showgrid is not False else ""
        anchor = ("start" if on_top else "end") if is_slanted else "middle"
        yield _text((ends[0][0], edge), name, anchor, turn=-35 * is_slanted)
    for value, name in plot.y.ticks:
        ends = [plot.at(across, value, xref="paper") for across in (0, 1)]
        yield _stroke(ends, _RULE, 1) if layout.yaxis.showgrid is not False else ""
        yield _text((plot.left - 8, ends[0][1]), name, "end")
    away = (22 + _room(plot.x) * 0.6 * is_slanted) * (-1 if on_top else 1)
    yield _text((plot.left + plot.width / 2, edge + away), layout.xaxis.title.text)
    yield _text((14, plot.top + plot.height / 2), layout.yaxis.title.text, turn=-90)


def _bars(plot: _Plot, trace: Any, n: int, lane: int, lanes: int) -> Iterator[str]:
    is_flat = trace.orientation == "h"
    places, sizes = (_values(trace, side) for side in ("yx" if is_flat else "xy"))
    error = trace.error_x if is_flat else trace.error_y

    def at(place: float, size: float) -> Point:
        return plot.at(size, place) if is_flat else plot.at(place, size)

    for i, (place, size) in enumerate(zip(places, sizes, strict=True)):
        if not _is_number(size):
            continue
        side = place - 0.4 + 0.8 * lane / lanes
        middle, above = side + 0.4 / lanes, _nth(error.array, i) or 0
        yield _box(at(side, 0), at(side + 0.8 / lanes, size), _colour(trace, n, i))
        if above:
            below = above if error.arrayminus is None else error.arrayminus[i]
            yield _stroke([at(middle, size - below), at(middle, size + above)], _INK, 1)
        x, y = at(middle, size + above)
        spot, anchor = ((x + 5, y), "start") if is_flat else ((x, y - 9), "middle")
        yield _text(spot, _nth(trace.text, i), anchor)


def _line(plot: _Plot, trace: Any, n: int) -> Iterator[str]:
    mode, colour = trace.mode or "lines", _colour(trace, n, 0)
    runs: list[list[Point]] = [[]]
    for i, (x, y) in enumerate(zip(_values(trace, "x"), _values(trace, "y"), strict=True)):
        if not (_is_number(x) and _is_number(y)):
            runs.append([])
            continue
        runs[-1].append(point := plot.at(x, y))
        if "markers" in mode:
            fill = escape(_colour(trace, n, i))
            yield f'<circle cx="{point[0]:.0f}" cy="{point[1]:.0f}" r="3.5" fill="{fill}"/>'
        if "text" in mode:
            where = _nth(trace.textposition, i) or ""
            anchor = "start" if "right" in where else "end" if "left" in where else "middle"
            down = 12 * (("bottom" in where) - ("top" in where))
            across = 6 * (("right" in where) - ("left" in where))
            ink = _nth(trace.textfont.color, i) or _INK
            yield _text((point[0] + across, point[1] + down), _nth(trace.text, i), anchor, ink)
    if "lines" in mode:
        yield from (_stroke(run, colour, 2, trace.line.dash) for run in runs)


def _cells(plot: _Plot, trace: Any) -> Iterator[str]:
    known = [value for row in trace.z for value in row if _is_number(value)] or [0]
    low = min(known) if trace.zmin is None else trace.zmin
    high = max(known) if trace.zmax is None else trace.zmax
    scale = [list(stop) for stop in trace.colorscale] if trace.colorscale else "Blues"
    for row, y in enumerate(_values(trace, "y")):
        for column, x in enumerate(_values(trace, "x")):
            if _is_number(value := trace.z[row][column]):
                share = min(max((value - low) / (high - low or 1), 0), 1)
                fill = sample_colorscale(scale, [float(share)])[0]
                yield _box(plot.at(x - 0.49, y - 0.47), plot.at(x + 0.49, y + 0.47), fill)
                is_dark = sum(map(float, re.findall(r"[\d.]+", fill)[:3])) < 380
                if trace.texttemplate and trace.text is not None:
                    ink = "#fff" if is_dark else _INK
                    yield _text(plot.at(x, y), trace.text[row][column], ink=ink)


def _remarks(plot: _Plot, layout: Any) -> Iterator[str]:
    for shape in layout.shapes:
        corners = ((shape.x0, shape.y0), (shape.x1, shape.y1))
        (x0, y0), (x1, y1) = (plot.at(x, y, shape.xref, shape.yref) for x, y in corners)
        around = [] if shape.type == "line" else [(x0, y1), (x0, y0), (x1, y0), (x1, y1)]
        points = [(x0, y0), (x1, y1)] if shape.type == "line" else [*around, around[0]]
        yield _stroke(points, shape.line.color or _INK, 1.5, shape.line.dash)
    for remark in layout.annotations:
        # On a log axis, Plotly places an annotation by its power of ten.
        x = 10**remark.x if plot.x.is_log and remark.xref in (None, "x") else remark.x
        y = 10**remark.y if plot.y.is_log and remark.yref in (None, "y") else remark.y
        x, y = plot.at(x, y, remark.xref, remark.yref)
        anchor = {"left": "start", "right": "end"}.get(remark.xanchor, "middle")
        y += {"top": 9, "bottom": -9}.get(remark.yanchor, 0) - (remark.yshift or 0)
        yield _text((x + (remark.xshift or 0), y), remark.text, anchor)


def _nth(given: Any, i: int) -> Any:
    """Plotly takes one value for all points, or one for each."""
    return given if given is None or isinstance(given, str | float | int) else given[i]


def _colour(trace: Any, n: int, i: int) -> str:
    marker = _nth(trace.marker.color, i) if "marker" in trace else None
    line = trace.line.color if trace.type == "scatter" else None
    return next(c for c in (marker, line, SERIES[n % len(SERIES)]) if isinstance(c, str))


def _plain(markup: str) -> str:
    text = unescape(re.sub(r"<[^>]*>", "", markup.replace("<br>", " ")))
    return re.sub(r"[\x00-\x1f\ufffe\uffff]", " ", text)  # XML forbids them


def _text(at: Point, markup: Any, anchor: str = "middle", ink: str = _INK, turn: int = 0) -> str:
    if markup is None or markup == "":
        return ""
    place = f"translate({at[0]:.0f} {at[1]:.0f})" + (f" rotate({turn})" if turn else "")
    style = f'dy=".35em" text-anchor="{anchor}" fill="{escape(ink)}"'
    return f'<text transform="{place}" {style}>{escape(_plain(str(markup)))}</text>'


def _box(one: Point, other: Point, fill: str) -> str:
    path = f"M{one[0]:.1f} {one[1]:.1f}H{other[0]:.1f}V{other[1]:.1f}H{one[0]:.1f}z"
    return f'<path d="{path}" fill="{escape(fill)}"/>'


def _stroke(points: Sequence[Point], colour: str, width: float, dash: str | None = None) -> str:
    path = " ".join(dict.fromkeys(f"{x:.0f},{y:.0f}" for x, y in points[:-1]))
    path += "".join(f" {x:.0f},{y:.0f}" for x, y in points[-1:])
    dashes = ' stroke-dasharray="5 4"' if dash not in (None, "solid") else ""
    style = f'fill="none" stroke="{escape(colour)}" stroke-width="{width}"{dashes}'
    return f'<polyline points="{path}" {style}/>'
