"""A chart as HTML or SVG. Each function takes a Plotly figure or its dictionary."""

from html import escape
from typing import Any

from tokenviz.views.chart_still.layout import TITLE_ROOM, WIDTH, ChartLayout
from tokenviz.views.chart_still.plot_area import PlotPosition
from tokenviz.views.chart_still.spec import get, kind_of, lines_of, parts_of, values_of, width_of

STYLES = ("chart_still/chart.css",)

_DARK_PAGE = ":is(html[theme=dark],[data-jp-theme-light=false])"
# These rules apply only where a notebook puts the SVG itself in its page, as Colab does.
_FOLLOW_DARK_PAGE = (
    f"<style>{_DARK_PAGE} .tv-still{{color:#edeef0}}"
    f"{_DARK_PAGE} .tv-still>rect:first-of-type{{fill:none}}</style>"
)


def can_draw(figure: Any) -> bool:
    """Whether the chart has one pair of axes, and only numbers on them."""
    traces, layout = parts_of(figure)
    is_stacked = layout.get("barmode") in ("stack", "relative")
    return bool(traces) and all(
        kind_of(trace) in ("bar", "scatter", "heatmap")
        and (trace.get("xaxis", "x"), trace.get("yaxis", "y")) == ("x", "y")
        and not any(isinstance(value, str) for side in "xy" for value in values_of(trace, side))
        and not (kind_of(trace) == "bar" and is_stacked)
        for trace in traces
    )


def html(figure: Any, alt: str) -> str:
    """The chart for a page with `STYLES`. It fills the width that it is given, in either theme.

    A point with `customdata` is a `data-click` element, with `data-customdata`, `data-x` and
    `data-y`. Give such data as a string, and a click reports the same value as Plotly does.
    """
    chart = ChartLayout.of(figure)
    left, right = chart.left_room, chart.right_room
    area = chart.area(heading_room=0)
    keys = (
        f'<span><i style="background:{escape(colour)}"></i>{_as_html(name)}</span>'
        for name, colour in chart.legend
    )
    above = [_as_html(get(chart.layout, "title.text")), "".join(keys)]
    below = _as_html(get(chart.layout, "xaxis.title.text"))
    least = left + right + chart.narrowest_plot
    height = chart.height - (TITLE_ROOM if below else 0)
    return (
        f'<div class="tv-chart" role="img" aria-label="{escape(alt)}" tabindex="0">'
        + "".join(f"<p>{line}</p>" for line in above if line)
        + f'<div style="min-width:{least:.0f}px;padding:0 {right:.0f}px 0 {left:.0f}px">'
        f'<svg width="100%" height="{height:.0f}" overflow="visible">{chart.drawn(area)}</svg>'
        + (f"</div><p>{below}</p></div>" if below else "</div></div>")
    )


def svg(figure: Any) -> str:
    """The chart as a picture of a fixed size, for a notebook or a file."""
    chart = ChartLayout.of(figure)
    title = get(chart.layout, "title.text")
    heading_room = (26 if title else 0) + (24 if chart.legend else 0)
    left = chart.left_room + 8
    area = chart.area(heading_room, left, WIDTH - left - max(chart.right_room, 30))
    parts = [
        area.text(PlotPosition(0, 16), title, "start", shift=(8 - left, 0)),
        area.text(PlotPosition(0.5, chart.height - 12), get(chart.layout, "xaxis.title.text")),
        chart.drawn(area),
    ]
    shift = 0.0
    for name, colour in chart.legend:
        at = PlotPosition(0, heading_room - 10)
        parts.append(area.text(at, "■", "start", colour, shift=(shift, 0)))
        parts.append(area.text(at, name, "start", shift=(shift + 17, 0)))
        shift += 36 + width_of(name)
    size = f'width="{WIDTH}" height="{chart.height}"'
    return (
        f'<svg xmlns="http://www.w3.org/2000/svg" class="tv-still" {size} color="#1c2024" '
        f'viewBox="0 0 {WIDTH} {chart.height}" font-family="sans-serif" font-size="13">'
        f'{_FOLLOW_DARK_PAGE}<rect {size} fill="#fff"/>{"".join(parts)}</svg>'
    )


def _as_html(markup: str | None) -> str:
    return escape(" ".join(lines_of(markup)))
