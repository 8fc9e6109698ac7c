"""What every Plotly chart shares: one layout, labels that stay text, and a way into notebooks.

chart = figure(go.Bar(y=[3, 5]), y="Tokens", xaxis=named_axis(["<b>", "007"]))
show(chart)  # in a notebook; the app has `drawing.chart`
"""

import json
from collections.abc import Sequence
from html import escape
from typing import Any

import plotly.graph_objects as go

from tokenviz.views import chart_still
from tokenviz.views.palette import SERIES

GRID = "rgba(139, 141, 152, 0.25)"  # faint on light and on dark

_AXIS = {"automargin": True, "gridcolor": GRID, "zeroline": False, "title": {"standoff": 8}}
# No text or background colours: Streamlit fills those in from the reader's theme.
_TEMPLATE = {"layout": {"xaxis": _AXIS, "yaxis": _AXIS}}
_LAYOUT = {
    "colorway": SERIES,
    "font": {"size": 14},
    "margin": {"l": 8, "r": 16, "t": 28, "b": 8},
    "legend": {"orientation": "h", "x": 0, "y": 1.01, "yanchor": "bottom"},
    "hoverlabel": {"align": "left"},
    "dragmode": False,  # or a finger on the chart couldn't scroll the page
}
_CONFIG = {"displaylogo": False, "showSendToCloud": False, "responsive": True}


def figure(*traces: Any, x: str = "", y: str = "", height: int = 380, **layout: Any) -> go.Figure:
    """A chart with these axis titles. `layout` is as for Plotly's `update_layout`."""
    titles = {"xaxis": {"title": {"text": literal(x)}}, "yaxis": {"title": {"text": literal(y)}}}
    chart = go.Figure(list(traces), {**_LAYOUT, **titles, "template": _TEMPLATE, "height": height})
    return chart.update_layout(**layout)


def literal(text: str) -> str:
    """Text for a label, name or `hovertext`, where Plotly would read tags, and notebooks LaTeX."""
    return escape(text, quote=False).replace("$", "&#36;").replace("%{", "&#37;{")


def named_axis(names: Sequence[str], *, downward: bool = False) -> dict[str, Any]:
    """An axis with these names at 0, 1, 2 and so on. Plot against those numbers.

    Given the names themselves, Plotly takes "007" for a number and stacks equal labels.
    """
    ends = [-0.5, len(names) - 0.5]
    return {
        "type": "linear",
        "tickmode": "array",
        "tickvals": list(range(len(names))),
        "ticktext": [literal(name) for name in names],
        "range": ends[::-1] if downward else ends,
        "showgrid": False,
        "fixedrange": True,
    }


def show(chart: go.Figure) -> None:
    """Draw a chart in a notebook."""
    from IPython.display import publish_display_data

    publish_display_data(notebook_forms(chart))  # type: ignore[no-untyped-call]


def notebook_forms(chart: go.Figure) -> dict[str, Any]:
    """A chart by media type: live for JupyterLab, and a small still for nbconvert and GitHub.

    Only a chart that the still can't draw carries its own 5 MB copy of Plotly.
    """
    live = {**json.loads(chart.to_json()), "config": _CONFIG}
    forms: dict[str, Any] = {"application/vnd.plotly.v1+json": live, "text/plain": "<chart>"}
    if chart_still.can_draw(chart):
        return forms | {"image/svg+xml": chart_still.svg(chart)}
    return forms | {"text/html": chart.to_html(_CONFIG, include_plotlyjs=True, full_html=False)}
