"""Draw a Plotly chart of bars, lines or cells as SVG, with no Plotly and no script.

Plotly's own export needs a browser, and its script is 5 MB.
"""

from tokenviz.views.chart_still.drawing import STYLES, can_draw, html, svg

__all__ = ["STYLES", "can_draw", "html", "svg"]
