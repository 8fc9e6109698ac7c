"""Draw a chart's bars, lines, cells and annotations."""

import re
from collections.abc import Iterator, Sequence
from html import escape
from itertools import pairwise
from typing import Any

from tokenviz.views.chart_still.plot_area import INK, PlotArea, PlotPosition
from tokenviz.views.chart_still.spec import Spec, get, is_number, kind_of, lines_of, nth, values_of
from tokenviz.views.palette import MUTED, SERIES

_DARK_INK = "#1c2024"
_BLUES = ((0, "#f7fbff"), (1, "#08306b"))


def marks(area: PlotArea, traces: Sequence[Spec], layout: Spec) -> Iterator[str]:
    bars = [number for number, trace in enumerate(traces) if kind_of(trace) == "bar"]
    for number, trace in enumerate(traces):
        if number in bars:
            is_overlaid = layout.get("barmode") == "overlay"
            lane, lanes = (0, 1) if is_overlaid else (bars.index(number), len(bars))
            yield from _bars(area, trace, number, lane, lanes)
        elif kind_of(trace) == "scatter":
            yield from _line(area, trace, number)
        else:
            yield from _cells(area, trace)
    yield from _remarks(area, layout)
    if area.width is None:  # a picture in a file can't be pointed at
        has_cells = any(kind_of(trace) == "heatmap" for trace in traces)
        for trace in traces:
            yield from _targets(area, trace, has_cells)


def colour_of(trace: Spec, number: int, index: int = 0) -> str:
    choices = nth(trace, "marker.color", index), get(trace, "line.color")
    return next((one for one in choices if isinstance(one, str)), SERIES[number % len(SERIES)])


def points_of(trace: Spec) -> Iterator[tuple[int, Any, Any]]:
    """The index, x and y of each point."""
    pairs = zip(values_of(trace, "x"), values_of(trace, "y"), strict=True)
    return ((index, x, y) for index, (x, y) in enumerate(pairs))


def _bars(area: PlotArea, trace: Spec, number: int, lane: int, lanes: int) -> Iterator[str]:
    is_flat = trace.get("orientation") == "h"
    error = trace.get("error_x" if is_flat else "error_y", {})

    def at(position: float, length: float) -> PlotPosition:
        return area.at(length, position) if is_flat else area.at(position, length)

    for index, x, y in points_of(trace):
        position, length = (y, x) if is_flat else (x, y)
        if not is_number(length):
            continue
        side = position - 0.4 + 0.8 * lane / lanes
        middle, above = side + 0.4 / lanes, nth(error, "array", index) or 0
        corners = at(side, 0), at(side + 0.8 / lanes, length)
        yield area.box(*corners, colour_of(trace, number, index))
        if above:
            below = nth(error, "arrayminus", index)
            start = length - (above if below is None else below)
            yield area.line([at(middle, start), at(middle, length + above)], MUTED, 1.5)
        anchor, shift = ("start", (5, 0)) if is_flat else ("middle", (0, -9))
        tip = at(middle, length + above)
        yield area.text(tip, nth(trace, "text", index), anchor, shift=shift)


def _line(area: PlotArea, trace: Spec, number: int) -> Iterator[str]:
    mode = trace.get("mode", "lines")
    runs: list[list[PlotPosition]] = [[]]
    for index, x, y in points_of(trace):
        if not (is_number(x) and is_number(y)):
            runs.append([])
            continue
        point = area.at(x, y)
        runs[-1].append(point)
        if "markers" in mode:
            yield area.dot(point, colour_of(trace, number, index))
        if "text" in mode:
            anchor, shift = _beside(nth(trace, "textposition", index) or "")
            ink = nth(trace, "textfont.color", index) or INK
            yield area.text(point, nth(trace, "text", index), anchor, ink, shift=shift)
    if "lines" in mode:
        for run in runs:
            yield area.line(run, colour_of(trace, number), 2, get(trace, "line.dash"))


def _beside(position: str) -> tuple[str, tuple[float, float]]:
    """The anchor and the shift for a text position such as "top right"."""
    vertical, _, horizontal = position.partition(" ")
    anchor, across = {"right": ("start", 2), "left": ("end", -2)}.get(horizontal, ("middle", 0))
    return anchor, (across, {"top": -12, "bottom": 12}.get(vertical, 0))


def _cells(area: PlotArea, trace: Spec) -> Iterator[str]:
    known = [value for row in trace["z"] for value in row if is_number(value)] or [0]
    low, high = trace.get("zmin", min(known)), trace.get("zmax", max(known))
    for row, y in enumerate(values_of(trace, "y")):
        for column, x in enumerate(values_of(trace, "x")):
            if not is_number(value := trace["z"][row][column]):
                continue
            share = min(max((value - low) / (high - low or 1), 0), 1)
            channels = blended(trace.get("colorscale") or _BLUES, share)
            fill = "#" + bytes(channels).hex()
            yield area.box(area.at(x - 0.49, y - 0.46), area.at(x + 0.49, y + 0.46), fill)
            if trace.get("texttemplate") and trace.get("text") is not None:
                ink = "#fff" if sum(channels) < 380 else _DARK_INK
                yield area.text(area.at(x, y), trace["text"][row][column], ink=ink)


def blended(scale: Sequence[Sequence[Any]], share: float) -> list[int]:
    """The red, green and blue at this share of a colour scale."""
    (start, one), (end, other) = next(pair for pair in pairwise(scale) if share <= pair[1][0])
    weight = (share - start) / (end - start or 1)
    both = zip(_channels(one), _channels(other), strict=True)
    return [round(first + (second - first) * weight) for first, second in both]


def _channels(colour: str) -> list[float]:
    if not colour.startswith("#"):
        return [float(number) for number in re.findall(r"[\d.]+", colour)[:3]]
    digits = colour[1:] if len(colour) > 4 else "".join(digit * 2 for digit in colour[1:])
    return list(bytes.fromhex(digits[:6]))


def _remarks(area: PlotArea, layout: Spec) -> Iterator[str]:
    for shape in layout.get("shapes", ()):
        references = shape.get("xref"), shape.get("yref")
        start, end = (area.at(shape[f"x{n}"], shape[f"y{n}"], *references) for n in (0, 1))
        colour = get(shape, "line.color") or INK
        if shape.get("type") == "line":
            yield area.line([start, end], colour, 1.5, get(shape, "line.dash"))
        else:
            yield area.box(start, end, "none", colour)
    for remark in layout.get("annotations", ()):
        xref, yref = remark.get("xref", "x"), remark.get("yref", "y")
        # On a log axis, Plotly places an annotation by its power of ten.
        x = 10 ** remark["x"] if area.x.is_log and xref == "x" else remark["x"]
        y = 10 ** remark["y"] if area.y.is_log and yref == "y" else remark["y"]
        anchor = {"left": "start", "right": "end"}.get(remark.get("xanchor"), "middle")
        down = {"top": 9, "bottom": -9}.get(remark.get("yanchor"), 0) - remark.get("yshift", 0)
        shift = remark.get("xshift", 0), down
        yield area.text(area.at(x, y, xref, yref), remark.get("text"), anchor, shift=shift)


def _targets(area: PlotArea, trace: Spec, has_cells: bool) -> Iterator[str]:
    """Invisible shapes that show a point's hover text, and report a click as Plotly would."""
    if kind_of(trace) == "heatmap" or trace.get("hoverinfo") == "skip":
        return
    for index, x, y in points_of(trace):
        hover, custom = nth(trace, "hovertext", index), nth(trace, "customdata", index)
        if not (is_number(x) and is_number(y)) or (hover is None and custom is None):
            continue
        data = f'data-x="{x}" data-y="{y}"'
        if custom is not None:
            data += f' data-click data-customdata="{escape(str(custom))}"'
        title = escape("\n".join(lines_of(hover)))
        shape = _target(area, trace, x, y, has_cells)
        yield f'<g class="tv-chart-target" {data}><title>{title}</title>{shape}</g>'


def _target(area: PlotArea, trace: Spec, x: float, y: float, has_cells: bool) -> str:
    if has_cells:
        corners = [area.at(x + half, y + half) for half in (-0.5, 0.5)]
    elif kind_of(trace) != "bar":
        return area.dot(area.at(x, y), "transparent", 10)
    elif trace.get("orientation") == "h":
        corners = [area.at(edge, y + edge - 0.5, xref="paper") for edge in (0, 1)]
    else:
        corners = [area.at(x + edge - 0.5, edge, yref="paper") for edge in (0, 1)]
    return area.box(corners[0], corners[1], "transparent")
