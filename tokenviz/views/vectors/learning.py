"""What the tiny model learned: its loss, how far its rows moved, and the effect of its width."""

from collections.abc import Sequence
from html import escape
from itertools import pairwise
from typing import TYPE_CHECKING, Any

import numpy as np

from tokenviz.vectors.table import unit
from tokenviz.vectors.tiny import TinyModel
from tokenviz.vectors.widths import LossByWidth
from tokenviz.views.charts import figure_data, named_axis
from tokenviz.views.glossary import term
from tokenviz.views.markup import note, sentence, table_html
from tokenviz.views.names import name_html
from tokenviz.views.palette import ACCENT, MUTED, SERIES
from tokenviz.views.tokens import chip
from tokenviz.views.vectors.maps import map_html

if TYPE_CHECKING:
    import plotly.graph_objects as go

_LOSS = "Loss (nats per token)"
_HEIGHT = 380
_TIMES_SEEN = (0, 1, 2, 4, 8, 16, 64, 256)
_MOST_COMMON = 40


def model_html(model: TinyModel) -> str:
    return model_sentence(model) + map_html(model.film) + toy_note(model)


def model_sentence(model: TinyModel) -> str:
    loss, baseline = model.held_out_loss, model.baseline_loss
    outcome = "lowered" if loss < baseline else "didn't help here: it raised"
    said = (
        f"Learning to predict the next token {outcome} the {term('held-out')} {term('loss')} from "
        f"<b>{baseline:.2f}</b> to <b>{loss:.2f}</b>."
    )
    pairs = " ".join(
        f'<span class="tv-v-pair">{chip(model.tokenizer.pieces[a])} ≈ '
        f"{chip(model.tokenizer.pieces[b])}</span>"
        for a, b in _closest_pairs(model)
    )
    return sentence(
        said + (f" The most similar pairs of common tokens are: {pairs}" if pairs else "")
    )


def toy_note(model: TinyModel, corpus: str = "") -> str:
    source = f" of “{name_html(corpus)}”" if corpus else ""
    return note(
        f"This model is a toy. It sees one token at a time, and was trained on only "
        f"{model.counts.sum():,} tokens{source}, so some similarities between rows are chance. "
        + escape(model.lesson.note)
    )


def loss_chart(model: TinyModel) -> "go.Figure":
    """The tiny model's loss, step by step."""
    return _as_figure(loss_plot(model))


def drift_chart(model: TinyModel) -> "go.Figure":
    """How far rows moved from their random start, by how often their token was seen."""
    return _as_figure(drift_plot(model))


def width_chart(result: LossByWidth) -> "go.Figure":
    """Loss against the width of a row."""
    return _as_figure(width_plot(result))


def loss_plot(model: TinyModel, height: int = _HEIGHT) -> dict[str, Any]:
    steps, training, held_out = map(list, zip(*model.history, strict=True))
    return figure_data(
        _line("training", steps, training, SERIES[1]),
        _line("held-out", steps, held_out, ACCENT),
        _baseline([steps[0], steps[-1]], model.baseline_loss),
        x="Step",
        y=_LOSS,
        height=height,
    )


def loss_caption(model: TinyModel) -> str:
    last = model.history[-1]
    has_gap = round(last.held_out_loss, 2) > round(last.training_loss, 2)
    verdict = "The gap between the two is overfitting" if has_gap else "It shows no overfitting"
    return (
        f"The model starts by guessing from token frequencies. Its loss ends at "
        f"{last.training_loss:.2f} on its training text and {last.held_out_loss:.2f} on held-out "
        f"text. {verdict}."
    )


def drift_plot(model: TinyModel, height: int = _HEIGHT) -> dict[str, Any]:
    names, distances, sizes = [], [], []
    for least, beyond in pairwise([*_TIMES_SEEN, np.inf]):
        if len(moved := model.moved[(least <= model.counts) & (model.counts < beyond)]):
            names.append(_range_name(least, beyond))
            distances.append(float(moved.mean()))
            sizes.append(f"Tokens: {len(moved):,}")
    bars = {
        "type": "bar",
        "x": list(range(len(names))),
        "y": distances,
        "text": [f"{distance:.1f}" for distance in distances],
        "textposition": "outside",
        "cliponaxis": False,
        "hovertext": sizes,
        "hoverinfo": "text",
        "marker": {"color": ACCENT},
    }
    x, y = "Times seen in training", "Mean distance moved"
    return figure_data(bars, x=x, y=y, height=height, xaxis=named_axis(names))


def drift_caption(model: TinyModel) -> str:
    return (
        f"A row is trained only when its token is seen. Of {len(model.moved):,} rows, "
        f"{np.count_nonzero(model.moved == 0):,} never moved, and are still random numbers."
    )


def width_plot(result: LossByWidth, height: int = _HEIGHT) -> dict[str, Any]:
    positions = list(range(len(result.widths)))
    lines = [
        _line(name, positions, losses, colour) | {"mode": "lines+markers"}
        for (name, losses), colour in zip(result.losses.items(), (SERIES[1], ACCENT), strict=True)
    ]
    baseline = _baseline([-0.5, positions[-1] + 0.5], result.baseline)
    axis = named_axis([str(width) for width in result.widths])
    return figure_data(
        *lines, baseline, x="Numbers in each row", y=_LOSS, height=height, xaxis=axis
    )


def width_caption(result: LossByWidth) -> str:
    ends = " and ".join(
        f"the {name} loss goes from {losses[0]:.2f} to {losses[-1]:.2f}"
        for name, losses in result.losses.items()
    )
    return f"From width {result.widths[0]} to {result.widths[-1]}, {ends}."


def widths_html(result: LossByWidth) -> str:
    from tokenviz.views import chart_still

    still = f'<div class="tv-v-still">{chart_still.svg(width_chart(result))}</div>'
    rows = [
        (escape(name), *(f"{loss:.2f}" for loss in losses))
        for name, losses in result.losses.items()
    ]
    table = table_html(["Width", *map(str, result.widths)], rows, "Loss at each width")
    return sentence(escape(width_caption(result))) + still + f'<div class="tv-plain">{table}</div>'


def _range_name(least: float, beyond: float) -> str:
    if beyond == np.inf:
        return f"{least}+"
    return str(least) if beyond == least + 1 else f"{least}–{beyond - 1}"


def _closest_pairs(model: TinyModel) -> list[tuple[int, int]]:
    """Up to three pairs of similar tokens, with no token in more than one pair."""
    counts = model.counts[: model.tokenizer.vocab_size]
    ids = np.argsort(-counts, kind="stable")[: min(_MOST_COMMON, np.count_nonzero(counts))]
    rows = unit(model.matrix[ids])
    cosines = np.triu(rows @ rows.T, 1)
    pairs: list[tuple[int, int]] = []
    while len(pairs) < 3 and cosines.size and cosines.max() > 0:
        both = list(divmod(int(cosines.argmax()), len(ids)))
        pairs.append((int(ids[both[0]]), int(ids[both[1]])))
        cosines[both] = cosines[:, both] = 0
    return pairs


def _line(name: str, x: Sequence[Any], y: Sequence[Any], colour: str) -> dict[str, Any]:
    trace = {"type": "scatter", "mode": "lines", "name": name, "x": x, "y": y}
    return trace | {"line": {"color": colour}, "hovertemplate": "%{y:.2f}"}


def _baseline(ends: Sequence[float], loss: float) -> dict[str, Any]:
    dashed = {"color": MUTED, "dash": "dash"}
    return _line("frequency baseline", ends, [loss, loss], MUTED) | {"line": dashed}


def _as_figure(data: dict[str, Any]) -> "go.Figure":
    import plotly.graph_objects as go

    return go.Figure(data)
