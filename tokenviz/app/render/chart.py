"""Plotly charts."""

import pickle
from collections.abc import Mapping
from importlib import import_module
from typing import Any

import streamlit as st

from tokenviz.app.host import act
from tokenviz.app.render.dispatch import draw
from tokenviz.pages.shared.blocks import Chart
from tokenviz.pages.shared.cache import cached, digest_of


@draw.register
def _chart(chart: Chart) -> None:
    def clicked() -> None:
        points = st.session_state[chart.key].selection.points
        act(chart.on_click(points[0]) if chart.on_click and points else None)

    def show() -> None:
        st.plotly_chart(
            plotly_figure(chart.figure),
            key=chart.key,
            alt=chart.alt,
            config={"displaylogo": False, "modeBarButtons": [["toImage"]]},
            on_select=clicked if chart.on_click else "ignore",
            selection_mode="points",
        )

    try:
        show()
    except AttributeError:
        # Plotly uses pandas if it finds it, even while another user's page is still importing it.
        import_module("pandas")  # waits for that import to finish
        show()


def plotly_figure(figure: Mapping[str, Any]) -> Any:
    """Plotly checks every value of a figure, which is slow, so each figure is built only once."""
    key = "Plotly figure", digest_of(pickle.dumps(figure))
    return cached(key, lambda: import_module("plotly.graph_objects").Figure(figure))
