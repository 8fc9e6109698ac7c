"""The chart of a comparison: sorted bars for one tokenizer, and a heat map for several.

Every point that can be clicked has custom data, which `clicked_measure` reads.
"""

import math
import textwrap
from collections.abc import Sequence
from typing import TYPE_CHECKING, Any

from tokenviz.analysis.languages import LanguageComparison, LanguageMeasure
from tokenviz.core.prose import clipped
from tokenviz.views import charts
from tokenviz.views.charts import literal
from tokenviz.views.languages import wording
from tokenviz.views.languages.appearance import (
    BLANK_FILL,
    HEAT,
    INK,
    LOST_FILL,
    LOST_INK,
    bar_colour,
    bar_order,
    cell_heats,
    cell_ink,
    cell_label,
    languages_in_order,
    or_zero,
)
from tokenviz.views.languages.wording import METRICS, value
from tokenviz.views.palette import MUTED, SERIES

if TYPE_CHECKING:  # the static site has no Plotly
    import plotly.graph_objects as go

_ROW, _TALL_ROW, _HEADING_LINE = 25, 42, 17  # pixels
_LONGEST_NAME = 24
_UNDIMMED = {"marker": {"opacity": 1}}


def figure(
    comparison: LanguageComparison, metric: str = "premium", chosen: LanguageMeasure | None = None
) -> "go.Figure":
    """The chart as a Plotly figure. `metric` is a key of `METRICS`, and `chosen` is marked."""
    import plotly.graph_objects as go

    return go.Figure(figure_data(comparison, metric, chosen))


def figure_data(
    comparison: LanguageComparison, metric: str = "premium", chosen: LanguageMeasure | None = None
) -> dict[str, Any]:
    """The same chart as a plain dictionary."""
    draw = _bars if len(comparison.by_tokenizer) == 1 else _heat_map
    return draw(comparison, metric, chosen)


def clicked_measure(comparison: LanguageComparison, custom_data: str) -> LanguageMeasure:
    tokenizer, language = map(int, custom_data.split())
    return comparison.across(list(comparison.texts.passages)[language])[tokenizer]


def _bars(
    comparison: LanguageComparison, metric: str, chosen: LanguageMeasure | None
) -> dict[str, Any]:
    (tokenizer,) = comparison.by_tokenizer
    rows = bar_order(comparison, metric)
    has_interval = metric == "premium" and any(one.premium_high > 0 for one in rows)
    sizes = [or_zero(value(one, metric)) for one in rows]
    tips = [or_zero(one.premium_high) if has_interval else 0 for one in rows]
    tips = list(map(max, sizes, tips))
    full_width = (max(tips) or 1) * 1.25
    bars = {
        "type": "bar",
        # Lost text is striped from side to side, so that it can't be read as a short bar.
        "x": [full_width if one.lost else size for one, size in zip(rows, sizes, strict=True)],
        "y": list(range(len(rows))),
        "orientation": "h",
        "marker": {
            "color": [bar_colour(one, comparison, chosen) for one in rows],
            "pattern": {
                "shape": ["/" if one.lost else "" for one in rows],
                "fillmode": "replace",
                "bgcolor": [LOST_FILL] * len(rows),
                "fgcolor": ["#fff"] * len(rows),
            },
        },
        "error_x": {
            "array": [tip - size for tip, size in zip(tips, sizes, strict=True)],
            "arrayminus": [or_zero(one.premium - one.premium_low) for one in rows],
            "visible": has_interval,
            "color": MUTED,
            "thickness": 1.5,
            "width": 0,
        },
        "unselected": _UNDIMMED,
        **_pointing(comparison, rows),
    }
    labels = [
        {
            "type": "scatter",
            "x": [0 if lost else tips[at] for at in indexes],
            "y": indexes,
            "text": [f"\u00a0 {_bar_label(rows[at], metric)}" for at in indexes],
            "mode": "text",
            "textposition": "middle right",
            "textfont": {"color": LOST_INK} if lost else {},
            "cliponaxis": False,
            "hoverinfo": "skip",
        }
        for lost in (False, True)
        if (indexes := [at for at, one in enumerate(rows) if one.lost == lost])
    ]
    title = METRICS[metric].title
    if metric == "premium":
        title += f" over {_short(comparison.reference_name)}"
    return charts.figure_data(
        bars,
        *labels,
        x=f"{title} with {_short(tokenizer)}",
        height=_ROW * max(len(rows), 4) + 66,
        xaxis={
            "range": [0, full_width],
            "fixedrange": True,
            "showgrid": True,
            "tickformat": ".0%" if metric == "partial_share" else "",
        },
        yaxis=_language_axis(rows),
        hovermode="y",
        showlegend=False,
        margin={"t": 4, "r": 56},
    )


def _heat_map(
    comparison: LanguageComparison, metric: str, chosen: LanguageMeasure | None
) -> dict[str, Any]:
    tokenizers, languages = list(comparison.by_tokenizer), languages_in_order(comparison)
    cells = [one for language in languages for one in comparison.across(language)]
    columns, heats = len(tokenizers), cell_heats(cells, metric)
    is_narrow = columns > 2

    def layer(values: Sequence[float | None], colours: list[list[Any]]) -> dict[str, Any]:
        rows = [values[at : at + columns] for at in range(0, len(cells), columns)]
        quiet = {"showscale": False, "hoverinfo": "skip", "xgap": 3, "ygap": 2}
        return {"type": "heatmap", "z": rows, "zmin": 0, "zmax": 1, "colorscale": colours, **quiet}

    # Where the reference is lost, a cell has neither a premium nor lost text of its own.
    blanks = [None if h is not None else int(m.lost) for m, h in zip(cells, heats, strict=True)]
    # A heat map's cells can't be selected, so invisible points lie over them.
    points = {
        "type": "scatter",
        "x": [at % columns for at in range(len(cells))],
        "y": [at // columns for at in range(len(cells))],
        "text": [cell_label(one, metric, "<br>" if is_narrow else " ") for one in cells],
        "mode": "markers+text",
        "marker": {"color": "rgba(0,0,0,0)"},
        "textfont": {"color": list(map(cell_ink, cells, heats)), "size": 13 if is_narrow else 14},
        "unselected": {"textfont": {"color": None}},
        **_pointing(comparison, cells),
    }
    shapes = []
    if chosen:
        shapes.append(_ring(tokenizers.index(chosen.tokenizer), languages.index(chosen.language)))
    headings = [_heading(comparison, name) for name in tokenizers]
    heading_lines = max(heading.count("<br>") + 1 for heading in headings)
    row_height = _TALL_ROW if is_narrow or len(languages) <= 8 else _ROW
    return charts.figure_data(
        layer(heats, HEAT),
        layer(blanks, [[0, BLANK_FILL], [1, LOST_FILL]]),
        points,
        height=row_height * len(languages) + _HEADING_LINE * heading_lines + 20,
        xaxis={
            **charts.named_axis(tokenizers),
            "ticktext": headings,
            "side": "top",
            "autotickangles": [0, -90],
            "ticklabeloverflow": "allow",  # or Plotly hides a heading that reaches the edge
            "tickfont": {"size": 13},
            "ticks": "",
        },
        yaxis=_language_axis(cells[::columns]),
        shapes=shapes,
        hovermode="closest",
        hoverdistance=-1,
        showlegend=False,
        margin={"t": 8, "b": 2, "r": 6},
    )


def _ring(x: int, y: int) -> dict[str, Any]:
    corners = {"x0": x - 0.49, "x1": x + 0.49, "y0": y - 0.46, "y1": y + 0.46}
    return {"type": "rect", **corners, "line": {"color": SERIES[1], "width": 3}}


def _bar_label(measure: LanguageMeasure, metric: str) -> str:
    return f"✗ {wording.lost_label(measure)}" if measure.lost else cell_label(measure, metric, " ")


def _short(name: str) -> str:
    return clipped(name, _LONGEST_NAME)


def _language_axis(rows: Sequence[LanguageMeasure]) -> dict[str, Any]:
    names = [_short(one.language_name) + (" †" if one.note else "") for one in rows]
    return {**charts.named_axis(names, downward=True), "tickfont": {"size": 14}, "ticks": ""}


def _heading(comparison: LanguageComparison, tokenizer: str) -> str:
    """On a phone the headings are turned upright, so each line takes some of a column's width."""
    columns = len(comparison.by_tokenizer)
    width, most = {2: (19, 4), 3: (14, 4), 4: (14, 3)}.get(columns, (15, 2))
    name = textwrap.wrap(tokenizer, width, max_lines=most, placeholder="…")
    return "<br>".join(f"<b>{literal(line)}</b>" for line in name)


def _pointing(comparison: LanguageComparison, cells: Sequence[LanguageMeasure]) -> dict[str, Any]:
    tokenizers, languages = list(comparison.by_tokenizer), list(comparison.texts.passages)
    return {
        "customdata": [
            f"{tokenizers.index(m.tokenizer)} {languages.index(m.language)}" for m in cells
        ],
        "hovertext": [_hover(one) for one in cells],
        "hoverinfo": "text",
        "hoverlabel": {"bgcolor": INK, "bordercolor": MUTED, "font": {"color": "#fff"}},
    }


def _hover(measure: LanguageMeasure) -> str:
    lines = [f"<b>{literal(measure.language_name)}</b> with {literal(measure.tokenizer)}"]
    if measure.lost:
        lines.append("Lost text")
    else:
        lines += [f"{m.title}: {wording.written(measure, key)}" for key, m in METRICS.items()]
        if not math.isnan(measure.premium_low):
            lines[1] += f" (95% interval: {wording.interval(measure)})"
    if measure.unknown_share:
        lines.append(f"Characters lost: {wording.lost_share(measure)}")
    return "<br>".join(lines)
