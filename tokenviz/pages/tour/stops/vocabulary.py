"""One stop: what a larger vocabulary saves, and what it costs."""

from functools import cache

from tokenviz.analysis.vocabulary.size import (
    SizeCurve,
    embedding_parameters,
    size_curve,
)
from tokenviz.api.run import Run
from tokenviz.api.tokenizer import Tokenizer
from tokenviz.core.prose import percent
from tokenviz.corpora.examples import EXAMPLES
from tokenviz.corpora.held_out import MOST_MEASURED
from tokenviz.pages.shared import recipe
from tokenviz.pages.tour.stops.cast import Cast
from tokenviz.pages.tour.stops.slide import Notes, Slide, labelled_bar, link, split_html
from tokenviz.views.glossary import term
from tokenviz.views.vocabulary.markup import short

_MANUAL = EXAMPLES["pydoc"]
_WIDTH = 768  # the embedding width of GPT-2 small
_SIZES = (256, 512, 1024, 2048, 4096)


def size(word: str, cast: Cast) -> Slide:
    curve = _curve()
    points = [curve.nearest(wanted) for wanted in _SIZES]
    least, second, *_, half, most = points
    headings = (
        term("vocabulary", "Vocabulary"),
        "Tokens per word, on unseen text",
        f"{term('embedding', 'Embedding')} parameters",
        "Your word",
    )
    rows = "".join(
        f'<b class="tvt-size">{point.size:,}</b>'
        + labelled_bar(point.cost / least.cost, f"{curve.per(point, 'word'):.2f}")
        + labelled_bar(
            point.size / most.size, short(embedding_parameters(point.size, _WIDTH)), "warm"
        )
        + f"<span>{split_html(_tokenizer(point.step), word)}</span>"
        for point in points
    )
    heads = "".join(f'<span class="tv-heading">{heading}</span>' for heading in headings)
    view = (
        f'<div class="tv-panel tvt-sizes">{heads}{rows}</div>'
        '<p class="tv-note">One BPE training on Python\'s reference manual, stopped at five sizes. '
        f"Parameters are for an embedding width of {_WIDTH}, as in GPT-2 small.</p>"
    )
    first_saving = percent(1 - second.cost / least.cost, rough=True)
    last_saving = percent(1 - most.cost / half.cost, rough=True)
    sentence = (
        f"The first doubling saves <b>{first_saving}</b> of the tokens and the last saves "
        f"<b>{last_saving}</b>, while each doubles the embedding table."
    )
    notes = Notes(
        "Fewer tokens mean less work, and more text in the context. But every entry needs a row of "
        "parameters, and each new entry is rarer than the last.",
        "Why not make it enormous, then?",
        f"The gains run out, and rare rows get little training. Here the first merge is used "
        f"{_saved(1):,} times in training, and the one that makes entry {most.size:,} is used "
        f"{_saved(most.step):,} times. The best size depends on the text and on the model's size.",
    )
    opened = link(
        "vocabulary", corpus=_MANUAL.key, algorithm="bpe", entries=most.size, train_on=False
    )
    headline = "A bigger vocabulary saves tokens, at a rising price"
    return Slide(headline, view, sentence, notes, opened)


def _run() -> Run:
    return recipe.example_run(_MANUAL.key, "bpe").run


def _saved(step: int) -> int:
    return _run().corpus_tokens[step - 1] - _run().corpus_tokens[step]


@cache
def _curve() -> SizeCurve:
    assert _MANUAL.held_out
    return size_curve(_run(), _MANUAL.held_out()[:MOST_MEASURED])


@cache
def _tokenizer(step: int) -> Tokenizer:
    return _run().at(step)
