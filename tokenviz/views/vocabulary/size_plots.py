"""The size curve and the two costs beside it, as Plotly figure dictionaries."""

import math
from collections.abc import Sequence
from itertools import pairwise
from statistics import fmean
from typing import Any

from tokenviz.analysis.vocabulary.size import (
    Measure,
    Point,
    SizeCurve,
    Unit,
    embedding_parameters,
    relative_attention,
)
from tokenviz.core.prose import percent
from tokenviz.views.charts import figure_data, literal
from tokenviz.views.palette import ACCENT, MUTED, SERIES
from tokenviz.views.vocabulary.markup import short, small_title

_MOST_POINTS = 120
_LABEL_HEIGHT = 0.1  # as a share of the chart's height


def sampled(curve: SizeCurve, *kept: Point) -> list[Point]:
    """Enough points to draw, evenly spread on a log axis. The `kept` points are included."""
    least, most = curve.by_size[0].size, curve.by_size[-1].size
    wanted = (least * (most / least) ** (n / _MOST_POINTS) for n in range(_MOST_POINTS + 1))
    by_size = {point.size: point for point in (*map(curve.nearest, wanted), *kept)}
    return [by_size[size] for size in sorted(by_size)]


def size_plot(
    curve: SizeCurve,
    references: Sequence[Measure] = (),
    *,
    at: Point | None = None,
    unit: Unit | None = None,
    height: int = 400,
) -> dict[str, Any]:
    """Tokens against size, with the baselines and any real tokenizers, all on the same text."""
    at, unit = at or curve.nearest(), unit or curve.unit
    points = sampled(curve, at)
    sizes, rates = [p.size for p in points], [curve.per(p, unit) for p in points]
    hover = _hover(unit)
    traces = [_line(sizes, rates, ACCENT, hover, name="Unseen text")]
    if curve.seen:
        seen = [curve.seen[unit][point.step] for point in points]
        dotted = {"color": MUTED, "width": 2, "dash": "dot"}
        traces.append(_line(sizes, seen, MUTED, hover, name="Training text") | {"line": dotted})
    sides = _baseline_sides(curve)
    traces.append(_dots(curve.baselines, unit, SERIES[1], "square", sides))
    if references:
        references = sorted(references, key=lambda reference: reference.size)
        traces.append(_dots(references, unit, SERIES[2], "diamond", _by_turns(references)))
    traces.append(_cursor(at.size, curve.per(at, unit), ""))
    others = [*curve.baselines, *references]
    top = max(rates + [other.per(unit) for other in others])
    return figure_data(
        *traces,
        x="Vocabulary size",
        y=f"Tokens per {unit}",
        height=height,
        xaxis=_size_axis(sizes + [other.size for other in others], margin=0.08),
        yaxis={"range": [0, top * 1.14]},
    )


def embedding_plot(
    curve: SizeCurve, width: int, *, at: Point | None = None, height: int = 200
) -> dict[str, Any]:
    at = at or curve.nearest()
    sizes = [point.size for point in sampled(curve, at)]
    parameters = [embedding_parameters(size, width) for size in sizes]
    hover = "%{x:,} entries<br>%{y:,} parameters<extra></extra>"
    now = embedding_parameters(at.size, width)
    line = _line(sizes, parameters, SERIES[0], hover)
    cursor = _cursor(at.size, now, short(now), SERIES[0])
    return _cost_plot("Embedding parameters", line, cursor, height)


def attention_plot(
    curve: SizeCurve, *, at: Point | None = None, height: int = 200
) -> dict[str, Any]:
    at = at or curve.nearest()
    points = sampled(curve, at)
    costs = [relative_attention(point.cost, at.cost) for point in points]
    hover = "%{x:,} entries<br>%{y:.2f} times the cost<extra></extra>"
    line = _line([point.size for point in points], costs, SERIES[3], hover)
    cursor = _cursor(at.size, 1, "1×", SERIES[3])
    return _cost_plot("Attention cost (quadratic term only)", line, cursor, height, suffix="×")


def _line(
    x: Sequence[float], y: Sequence[float], colour: str, hover: str, **more: Any
) -> dict[str, Any]:
    line = {"color": colour, "width": 3}
    trace = {"type": "scatter", "mode": "lines", "x": x, "y": y, "line": line}
    return trace | {"hovertemplate": hover, **more}


def _labelled(x: Sequence[float], y: Sequence[float], text: Sequence[str]) -> dict[str, Any]:
    trace = {"type": "scatter", "mode": "markers+text", "x": x, "y": y, "text": text}
    return trace | {"cliponaxis": False, "showlegend": False}


def _cursor(size: int, value: float, text: str, colour: str = ACCENT) -> dict[str, Any]:
    return _labelled([size], [value], [text and f"<b>{text}</b>"]) | {
        "marker": {"color": colour, "size": 13},
        "textposition": "top center",
        "hoverinfo": "skip",
    }


def _by_turns(measures: Sequence[Measure]) -> list[str]:
    """Labels above and below by turns, with the higher dots' above, so that they don't collide."""
    costs = [measure.cost for measure in measures]
    starts_below = len(costs) > 1 and fmean(costs[::2]) < fmean(costs[1::2])
    return [("top center", "bottom center")[(n + starts_below) % 2] for n in range(len(costs))]


def _baseline_sides(curve: SizeCurve) -> list[str]:
    """Each label keeps off the curve, and faces away from a dot that is close to its own."""
    sides = [_clear_side(curve, baseline) for baseline in curve.baselines]
    room = _LABEL_HEIGHT * max(curve.by_size[0].cost, *(one.cost for one in curve.baselines))
    by_cost = sorted(enumerate(curve.baselines), key=lambda numbered: numbered[1].cost)
    for (below, lower), (above, higher) in pairwise(by_cost):
        is_close = higher.cost - lower.cost < room and 1 / 2 < higher.size / lower.size < 2
        if is_close and sides[below] == sides[above]:
            across = sides[below].split()[1]
            sides[below], sides[above] = f"bottom {across}", f"top {across}"
    return sides


def _clear_side(curve: SizeCurve, baseline: Measure) -> str:
    """Where a label keeps off the curve, which falls from left to right."""
    beside = curve.nearest(baseline.size)
    if baseline.cost >= curve.by_size[0].cost:
        return "bottom center" if baseline is curve.baselines[0] else "top center"
    if baseline.size < curve.by_size[0].size:  # the axis is too close for a label on the left
        return "bottom center"
    return "top right" if baseline.cost > beside.cost else "bottom left"


def _dots(
    measures: Sequence[Measure], unit: Unit, colour: str, symbol: str, sides: Sequence[str]
) -> dict[str, Any]:
    names = [
        literal(m.name)
        + (f", {percent(m.lost_share, rough=True)} lost" if m.lost_share >= 0.005 else "")
        for m in measures
    ]
    return _labelled([m.size for m in measures], [m.per(unit) for m in measures], names) | {
        "marker": {
            "color": colour,
            "size": 10,
            "symbol": [f"{symbol}-open" if m.lost else symbol for m in measures],
            "line": {"width": [2 if m.lost else 0 for m in measures]},
        },
        "textposition": sides,
        "textfont": {"size": 13},
        "hovertemplate": f"%{{text}}<br>{_hover(unit)}",
    }


def _hover(unit: Unit) -> str:
    return f"%{{x:,}} entries<br>%{{y:.2f}} tokens per {unit}<extra></extra>"


def _size_axis(sizes: Sequence[int], margin: float) -> dict[str, Any]:
    low, high = math.log10(min(sizes)), math.log10(max(sizes))
    room = (high - low) * margin or 0.1
    steps = (1,) if high - low > 2.5 else (1, 3) if high - low > 1.3 else (1, 2, 5)
    ticks = [step * 10**power for power in range(8) for step in steps]
    ticks = [tick for tick in ticks if low - room <= math.log10(tick) <= high + room]
    ticks = ticks if len(ticks) > 1 else sorted({min(sizes), max(sizes)})
    return {
        "type": "log",
        "range": [low - room * 1.6, high + room],
        "tickvals": ticks,
        "ticktext": [short(tick) for tick in ticks],
        "showgrid": False,
    }


def _cost_plot(
    title: str, line: dict[str, Any], cursor: dict[str, Any], height: int, suffix: str = ""
) -> dict[str, Any]:
    return figure_data(
        line,
        cursor,
        height=height,
        title=small_title(title),
        showlegend=False,
        xaxis=_size_axis(line["x"], margin=0.04),
        yaxis={"range": [0, max(line["y"]) * 1.2], "nticks": 5, "ticksuffix": suffix},
    )
