"""One tokenizer on several kinds of text, and what training on each kind would change."""

from collections.abc import Mapping, Sequence
from html import escape

from tokenviz.analysis.vocabulary.fit import SPECIALIST_MERGES, Fit
from tokenviz.core.prose import listed
from tokenviz.views.glossary import term
from tokenviz.views.markup import bar, note, sentence, side_by_side, table_html
from tokenviz.views.names import name_html
from tokenviz.views.tokens import reading_html
from tokenviz.views.vocabulary.markup import lost_html


def fit_html(name: str, fits: Sequence[Fit]) -> str:
    """A sentence, then a card for each kind of text. `name` is the tokenizer's."""
    rates = listed((f"<b>{_rate(fit):.0f}</b> in {escape(fit.genre.name)}" for fit in fits), None)
    said = sentence(f"For every 100 characters, {name_html(name)} uses this many tokens: {rates}.")
    most = max(map(_rate, fits))
    cards = (_card(owner, fit, most) for owner, fit in enumerate(fits))
    return said + side_by_side(*cards, kind="tv-fits")


def cross_fit_html(tokens: Mapping[str, Mapping[str, int]]) -> str:
    """The table of `cross_fit`, with each kind of text against the tokenizer that suits it best."""
    fewest = {kind: min(row[kind] for row in tokens.values()) for kind in tokens}
    rows = [
        (escape(corpus), *(_ratio(row[kind] / fewest[kind]) for kind in tokens))
        for corpus, row in tokens.items()
    ]
    headings = ["Trained on", *(f"Tokens for {escape(kind)}" for kind in tokens)]
    return (
        f'<h2 class="tv-heading tv-apart">The effect of the training {term("corpus")}</h2>'
        + table_html(headings, rows, "Each corpus against each kind of text")
        + f'<p class="tv-note">Each row is a byte-level BPE of {SPECIALIST_MERGES} merges, trained '
        "on the same number of characters and measured on text that it never saw. The prose is a "
        "model-written story, the code is from Python's standard library, and the other language "
        "is from the Universal Declaration of Human Rights.</p>"
    )


def _rate(fit: Fit) -> float:
    return 100 * fit.measure.per("character")


def _ratio(ratio: float) -> str:
    return '<b class="tv-good">fewest</b>' if ratio == 1 else f"{ratio:.2f}× as many"


def _card(owner: int, fit: Fit, most: float) -> str:
    notes = [lost_html(fit.measure)]
    if fit.measure.drops_layout:
        notes.append("This tokenizer drops line breaks, which saves tokens.")
    if fit.premium:  # a character says more in some scripts than in others
        notes.append(f"This takes <b>{fit.premium:.1f}×</b> as many tokens as the English version.")
    remarks = " ".join(filter(None, notes))
    sample = reading_html(fit.sample.text, fit.sample.tokens, dropped=fit.sample.dropped)
    style = " tv-code" if fit.genre.is_code else ""
    return (
        f'<section class="tv-panel{style}" data-owner="{owner}" data-group>'
        f'<h2 class="tv-heading">{escape(fit.genre.name)}</h2>'
        f'<p class="tv-rate"><b>{_rate(fit):.0f}</b> tokens per 100 characters</p>'
        + bar(_rate(fit) / most)
        + sample
        + (note(remarks) if remarks else "")
        + "</section>"
    )
