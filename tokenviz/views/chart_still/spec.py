"""Read a Plotly figure's dictionary, without Plotly."""

import math
import re
from collections.abc import Mapping, Sequence
from html import unescape
from typing import Any

from tokenviz.views.names import marked

Spec = Mapping[str, Any]

_LETTER = 7.2  # pixels; a guess at a letter's width, to leave room for labels


def parts_of(figure: Any) -> tuple[list[Spec], Spec]:
    """The traces and the layout of a Plotly figure, or of its dictionary."""
    if isinstance(figure, Mapping):
        return list(figure["data"]), figure.get("layout", {})
    return [trace.to_plotly_json() for trace in figure.data], figure.layout.to_plotly_json()


def get(spec: Spec, path: str) -> Any:
    """A nested setting, or None.

    >>> get({"line": {"dash": "dot"}}, "line.dash"), get({}, "line.dash")
    ('dot', None)
    """
    found: Any = spec
    for name in path.split("."):
        found = found.get(name) if isinstance(found, Mapping) else None
    return found


def nth(spec: Spec, path: str, index: int) -> Any:
    """A setting for one point. Plotly takes one value for all points, or a list of values."""
    given = get(spec, path)
    return given if given is None or isinstance(given, str | float | int) else given[index]


def kind_of(trace: Spec) -> str:
    return str(trace.get("type", "scatter"))


def values_of(trace: Spec, side: str) -> Sequence[Any]:
    """The trace's "x" or "y" values. If it gives none, they are 0, 1, 2 and so on."""
    if trace.get(side) is not None:
        return list(trace[side])
    if kind_of(trace) == "heatmap":
        return range(len(trace["z"][0] if side == "x" else trace["z"]))
    return range(len(trace.get("y" if side == "x" else "x", ())))


def is_number(value: Any) -> bool:
    return value is not None and math.isfinite(value)


def lines_of(markup: Any) -> list[str]:
    """The lines of a label as plain text."""
    if markup is None or markup == "":
        return []
    lines = (unescape(re.sub(r"<[^>]*>", "", line)) for line in str(markup).split("<br>"))
    return [marked(re.sub(r"[\t\n]", " ", line)) for line in lines]  # XML forbids most controls


def width_of(markup: Any) -> float:
    return _LETTER * max(map(len, lines_of(markup)), default=0)
