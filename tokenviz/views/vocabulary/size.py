"""The size trade-off in words and as a table, and its main chart as a Plotly figure."""

from collections.abc import Sequence
from typing import TYPE_CHECKING

from tokenviz.analysis.vocabulary.size import (
    Measure,
    Point,
    SizeCurve,
    Unit,
    embedding_parameters,
    relative_attention,
)
from tokenviz.core.prose import counted, percent
from tokenviz.training.algorithms import algorithm_named
from tokenviz.views.glossary import term
from tokenviz.views.markup import note, sentence, table_html
from tokenviz.views.names import name_html
from tokenviz.views.vocabulary.markup import lost_html, short
from tokenviz.views.vocabulary.size_plots import sampled as sampled
from tokenviz.views.vocabulary.size_plots import size_plot

if TYPE_CHECKING:
    import plotly.graph_objects as go

WIDTH = 768  # the embedding width of GPT-2's smallest model
_ROUGH = 1000  # characters; a shorter text gives a noisy curve


def size_figure(
    curve: SizeCurve,
    references: Sequence[Measure] = (),
    *,
    at: Point | None = None,
    unit: Unit | None = None,
    height: int = 400,
) -> "go.Figure":
    """Tokens against size, with the baselines and any real tokenizers, all on the same text."""
    import plotly.graph_objects as go

    return go.Figure(size_plot(curve, references, at=at, unit=unit, height=height))


def sentence_html(
    curve: SizeCurve, width: int = WIDTH, *, at: Point | None = None, unit: Unit | None = None
) -> str:
    at, unit = at or curve.nearest(), unit or curve.unit
    told = (
        f"With <b>{counted(at.size, 'entry', 'entries')}</b>, {term('held-out', 'unseen')} text "
        f"takes <b>{curve.per(at, unit):.2f} tokens per {unit}</b>. "
    )
    larger, smaller = curve.nearest(at.size * 2), curve.nearest(at.size / 2)
    if larger.size > at.size:
        told += f"Growing to {larger.size:,} would save {_trade(at, larger, width)}"
    elif smaller.size < at.size:
        told += f"Growing from {smaller.size:,} saved {_trade(smaller, at, width)}"
    return sentence(told)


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
            name_html(m.name),
            f"{m.size:,}",
            f"{m.per(unit):.2f}",
            _loss(m.unknown / m.tokens if m.unknown else 0),
            _lost(m),
            short(embedding_parameters(m.size, width)),
            f"{relative_attention(m.cost, at.cost):.2f}×",
        )
        for m in measures
    ]
    headings = (
        *("Tokenizer", "Entries", f"Tokens per {unit}", term("unknown token", "Unknown tokens")),
        *("Text lost", f"{term('embedding', 'Embedding')} parameters", "Attention cost"),
    )
    notes = [
        "A tokenizer that loses text would seem to need few tokens, so lost text is counted as one "
        f"token per byte, as with {term('byte fallback')}. In the chart, a hollow marker means "
        "that some text was lost.",
        "Attention cost is the square of the token count, relative to the chosen size. The rest of "
        "a model's work grows linearly with the token count, and dominates on short texts.",
    ]
    if references:
        notes.append("Real tokenizers were trained on far more text, which may include this one.")
    table = table_html(headings, rows, "Every tokenizer on the same text")
    return table + "".join(map(note, notes))


def cautions_html(curve: SizeCurve, unit: Unit | None = None) -> str:
    """What a user must know before trusting the curve. Often this is empty."""
    cautions = [lost_html(curve.final)]
    if curve.final.drops_layout:
        cautions.append("This tokenizer drops line breaks, which saves tokens.")
    if curve.final.characters < _ROUGH:
        cautions.append("The text is short, so the curve is only a rough estimate.")
    if algorithm_named(curve.algorithm).prunes_seeds:
        cautions.append(
            "Unigram starts with a large vocabulary and shrinks it, so read this chart from right "
            "to left. A vocabulary part way through a run isn't the same as one trained to that "
            "size."
        )
    if unit == "word" and curve.unit != unit:
        cautions.append(
            "Spaces don't separate this text's words, so measure it by the character (in Options)."
        )
    return " ".join(filter(None, cautions))


def _trade(small: Point, large: Point, width: int) -> str:
    extra = short(embedding_parameters(large.size - small.size, width))
    price = f"for <b>{extra}</b> more {term('embedding')} parameters"
    if large.cost >= small.cost:
        return f"<b>no tokens</b>, {price}."
    return f"<b>{percent(1 - large.cost / small.cost, rough=True)}</b> of the tokens, {price}."


def _lost(measure: Measure) -> str:
    if measure.drops_layout:
        return f"{_loss(measure.lost_share)} and line breaks" if measure.lost else "line breaks"
    return _loss(measure.lost_share)


def _loss(share: float) -> str:
    return f'<span class="tv-bad">{percent(share, rough=True)}</span>' if share else "none"
