"""The size curve, the two costs beside it, and the sentence that weighs one against the other."""

import math
from collections.abc import Sequence
from html import escape
from typing import Any

import plotly.graph_objects as go

from tokenviz.analysis.size import (
    Measure,
    Point,
    SizeCurve,
    Unit,
    embedding_parameters,
    relative_attention,
)
from tokenviz.views.charts import figure, literal
from tokenviz.views.glossary import term
from tokenviz.views.palette import ACCENT, MUTED, SERIES, WARNING
from tokenviz.views.vocabulary.markup import counted, lost_html, percent, short, table_html

WIDTH = 768  # GPT-2's smallest model
_MOST_POINTS = 120


def sampled(curve: SizeCurve, *kept: Point) -> list[Point]:
    """Enough points to draw, evenly spread on a log axis, with these among them."""
    points = curve.by_size
    span = math.log(points[-1].size / points[0].size) or 1
    first_in = {int(math.log(p.size) / span * _MOST_POINTS): p for p in reversed(points)}
    by_size = {point.size: point for point in (*first_in.values(), points[-1], *kept)}
    return [by_size[size] for size in sorted(by_size)]


def size_figure(
    curve: SizeCurve,
    references: Sequence[Measure] = (),
    *,
    at: Point | None = None,
    unit: Unit | None = None,
    height: int = 400,
) -> go.Figure:
    """Tokens against size, with the baselines, and any real tokenizers measured on the same text."""
    at, unit = at or curve.nearest(), unit or curve.unit
    points = sampled(curve, at)
    sizes, rates = [p.size for p in points], [curve.per(p, unit) for p in points]
    hover = f"%{{x:,}} entries<br>%{{y:.2f}} tokens a {unit}<extra></extra>"
    traces = [_line(sizes, rates, ACCENT, hover, name="Unseen text")]
    if curve.seen:
        seen = [curve.seen[unit][point.step] for point in points]
        dotted = {"color": MUTED, "width": 2, "dash": "dot"}
        traces.append(_line(sizes, seen, MUTED, hover, name="Its own corpus") | {"line": dotted})
    traces.append(_dots(curve.baselines, unit, "Baselines", SERIES[1], "square"))
    if references:
        traces.append(_dots(references, unit, "Real tokenizers", SERIES[2], "diamond"))
    traces.append(_cursor(at.size, rate := curve.per(at, unit), f"{rate:.2f}"))
    others = [*curve.baselines, *references]
    top = max(rates + [other.per(unit) for other in others])
    return figure(
        *traces,
        x="Vocabulary size",
        y=f"Tokens a {unit}",
        height=height,
        xaxis=_size_axis(sizes + [other.size for other in others], margin=0.08),
        yaxis={"range": [0, top * 1.14]},
    )


def embedding_figure(
    curve: SizeCurve, width: int = WIDTH, *, at: Point | None = None, height: int = 200
) -> go.Figure:
    at = at or curve.nearest()
    sizes = [point.size for point in sampled(curve, at)]
    parameters = [embedding_parameters(size, width) for size in sizes]
    hover = "%{x:,} entries<br>%{y:,} parameters<extra></extra>"
    now = embedding_parameters(at.size, width)
    line = _line(sizes, parameters, SERIES[0], hover)
    cursor = _cursor(at.size, now, short(now), SERIES[0], "top left")
    return _cost_figure("Embedding parameters", line, cursor, height)


def attention_figure(curve: SizeCurve, *, at: Point | None = None, height: int = 200) -> go.Figure:
    at = at or curve.nearest()
    points = sampled(curve, at)
    costs = [relative_attention(point.cost, at.cost) for point in points]
    hover = "%{x:,} entries<br>%{y:.2f} times the cost<extra></extra>"
    line = _line([point.size for point in points], costs, SERIES[3], hover)
    cursor = _cursor(at.size, 1, "1×", SERIES[3])
    chart = _cost_figure("Attention cost (quadratic term only)", line, cursor, height)
    return chart.update_yaxes(ticksuffix="×")


def sentence_html(
    curve: SizeCurve, width: int = WIDTH, *, at: Point | None = None, unit: Unit | None = None
) -> str:
    at, unit = at or curve.nearest(), unit or curve.unit
    told = (
        f"With <b>{counted(at.size, 'entry', 'entries')}</b>, {term('held-out', 'unseen')} text "
        f"takes <b>{curve.per(at, unit):.2f} tokens a {unit}</b>. "
    )
    larger, smaller = curve.nearest(at.size * 2), curve.nearest(at.size / 2)
    if larger.size > at.size:
        told += f"Growing to {larger.size:,} would save {_trade(at, larger, width)}"
    elif smaller.size < at.size:
        told += f"Growing from {smaller.size:,} saved {_trade(smaller, at, width)}"
    return f'<p class="tv-sentence">{told}</p>'


def comparison_html(
    curve: SizeCurve,
    references: Sequence[Measure] = (),
    width: int = WIDTH,
    *,
    at: Point | None = None,
    unit: Unit | None = None,
) -> str:
    """The chart's points as a table, with what each one loses, and the notes that go with it."""
    at, unit = at or curve.nearest(), unit or curve.unit
    measures = [curve.measure_at(at), *curve.baselines, *references]
    rows = [
        (
            escape(m.name),
            f"{m.size:,}",
            f"{m.per(unit):.2f}",
            _loss(m.unknown / m.tokens if m.unknown else 0),
            _loss(m.lost_share) + " and line breaks" * m.drops_layout
            if m.lost or not m.drops_layout
            else "line breaks",
            short(embedding_parameters(m.size, width)),
            f"{relative_attention(m.cost, at.cost):.2f}×",
        )
        for m in measures
    ]
    headings = (
        *("Tokenizer", "Entries", f"Tokens a {unit}", term("unknown token", "Unknown tokens")),
        *("Text lost", f"{term('embedding', 'Embedding')} parameters", "Attention cost"),
    )
    notes = [
        "Losing text would look cheap, so lost text is charged at a token a byte, as "
        f"{term('byte fallback')} would spend. A hollow mark has lost some.",
        "Attention cost is the square of the length in tokens. It is the quadratic term only: the "
        "rest of a model's work grows in step with the length, and outweighs it on short texts.",
    ]
    if references:
        notes.append("Real tokenizers learned from far more text, which may include this one.")
    table = table_html(headings, rows, "Every tokenizer on the same text")
    return table + "".join(f'<p class="tv-note">{note}</p>' for note in notes)


def cautions_html(curve: SizeCurve, unit: Unit | None = None) -> str:
    """What a reader must know before trusting the curve; often nothing."""
    cautions = [lost_html(curve.final)]
    if curve.algorithm == "unigram":
        cautions.append(
            "Unigram prunes from right to left, and a vocabulary part way through a run isn't the "
            "same as one trained to that size."
        )
    if unit == "word" and curve.unit != unit:
        cautions.append("Spaces don't mark this text's words, so measure it by the character.")
    return " ".join(filter(None, cautions))


def _trade(small: Point, large: Point, width: int) -> str:
    extra = short(embedding_parameters(large.size - small.size, width))
    price = f"for <b>{extra}</b> more {term('embedding')} parameters"
    if large.cost >= small.cost:
        return f"<b>no tokens</b>, {price}."
    return f"<b>{percent(1 - large.cost / small.cost)}</b> of the tokens, {price}."


def _loss(share: float) -> str:
    return f'<span class="tv-loss">{percent(share)}</span>' if share else "none"


def _line(
    x: Sequence[float], y: Sequence[float], colour: str, hover: str, **more: Any
) -> dict[str, Any]:
    line = {"color": colour, "width": 3}
    trace = {"type": "scatter", "mode": "lines", "x": x, "y": y, "line": line}
    return trace | {"hovertemplate": hover, **more}


def _labelled(x: Sequence[float], y: Sequence[float], text: Sequence[str]) -> dict[str, Any]:
    trace = {"type": "scatter", "mode": "markers+text", "x": x, "y": y, "text": text}
    return trace | {"cliponaxis": False}


def _cursor(
    size: int, value: float, text: str, colour: str = ACCENT, side: str = "top right"
) -> dict[str, Any]:
    return _labelled([size], [value], [f"<b>{text}</b>"]) | {
        "marker": {"color": colour, "size": 13},
        "textposition": side,
        "hoverinfo": "skip",
        "showlegend": False,
    }


def _dots(
    measures: Sequence[Measure], unit: Unit, name: str, colour: str, symbol: str
) -> dict[str, Any]:
    """Neighbours in size are labelled above and below by turns, so that the names don't collide."""
    measures = sorted(measures, key=lambda measure: measure.size)
    names = [
        literal(m.name) + (f"<br>{percent(m.lost_share)} lost" if m.lost_share >= 0.005 else "")
        for m in measures
    ]
    sides = ("top center", "bottom center") if symbol == "diamond" else ("top left", "top right")
    return _labelled([m.size for m in measures], [m.per(unit) for m in measures], names) | {
        "name": name,
        "marker": {
            "color": colour,
            "size": 10,
            "symbol": [symbol + "-open" * bool(m.lost) for m in measures],
            "line": {"width": [2 * bool(m.lost) for m in measures], "color": WARNING},
        },
        "textposition": [
            sides[n % 2] if symbol == "diamond" else sides[n > 0] for n in range(len(measures))
        ],
        "textfont": {"size": 13},
        "hovertemplate": f"%{{text}}<br>%{{x:,}} entries<br>%{{y:.2f}} tokens a {unit}<extra></extra>",
    }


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


def _cost_figure(
    title: str, line: dict[str, Any], cursor: dict[str, Any], height: int
) -> go.Figure:
    return figure(
        line,
        cursor,
        height=height,
        title={"text": title, "font": {"size": 14}, "x": 0, "xref": "container"},
        showlegend=False,
        xaxis=_size_axis(line["x"], margin=0.04),
        yaxis={"range": [0, max(line["y"]) * 1.2], "nticks": 4},
    )
